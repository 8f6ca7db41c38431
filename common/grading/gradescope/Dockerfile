# For Gradescope's "Manual Docker Configuration". Its own images are not Debian 12, so this one
# starts from Debian and takes over the harness that fetches a submission and returns its results.
FROM gradescope/autograder-base AS gradescope

FROM debian:12
RUN apt-get update && \
    apt-get install -y --no-install-recommends ca-certificates curl dumb-init unzip \
        python3 python-is-python3 python3-dateutil python3-gevent python3-pip python3-psutil \
        python3-requests python3-tz python3-yaml && \
    pip3 install --break-system-packages grequests
COPY --from=gradescope /autograder /autograder

COPY . /autograder/source
RUN bash /autograder/source/setup.sh && \
    install -m 755 /autograder/source/run_autograder /autograder/run_autograder && \
    rm -rf /var/lib/apt/lists/*

ENV LANG=C.UTF-8 LC_ALL=C.UTF-8
ENTRYPOINT ["/usr/bin/dumb-init", "--"]
CMD ["/autograder/update_and_run_harness.sh"]

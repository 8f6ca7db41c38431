// The page's state, its controls, and the panels beside the arrays.

const byId = id => document.getElementById(id);
const capitalised = text => text[0].toUpperCase() + text.slice(1);
const clamp = (number, least, most) => Math.max(least, Math.min(most, number));
const link = (text, onclick) => element("button", {className: "link", onclick}, text);

/** `array` and `cell` are the chosen cell. `event` is set when one access to it is meant. */
const view = {step: 0, thread: data.thread, array: -1, cell: 0, event: undefined, values: true};

function show(changes) {
  Object.assign(view, {event: undefined}, changes);
  view.step = clamp(view.step, 0, lastStep);
  view.thread = clamp(view.thread, 0, threadCount - 1);
  draw();
}

function showEvent(event) {
  const {array} = actionOf(event), place = {step: stepOf(event), thread: threadOf(event)};
  show(array < 0 || isPrivate(array) ? place : {...place, array, cell: cellOf(event), event});
}

function stepByBarrier(direction) {
  let step = view.step + direction;
  while (step > 0 && step < lastStep && !endsPhase(step)) step += direction;
  show({step});
}

function drawPosition() {
  const phase = phaseOf(view.step), barrier = data.barriers[phase], action = actionAt(view.step);
  let text = action ? `Line ${action.line}` : "The end";
  if (!action && data.truncated) text = "The trace stops here";
  if (action?.deed === "barrier") {
    text = barrier ? `Barrier ${phase + 1} of ${data.barriers.length}, on line ${action.line}` : `Waiting on line ${action.line}`;
    if (barrier?.round) text += `, ${data.rounds[phase]}`;
  } else if (action && data.barriers.length > 0) {
    text += barrier ? `, before barrier ${phase + 1}` : ", after the last barrier";
  }
  byId("position").value = text;
  byId("slider").value = view.step;
  byId("back").disabled = byId("back-barrier").disabled = view.step === 0;
  byId("forward").disabled = byId("forward-barrier").disabled = view.step === lastStep;
}

let fileShown;

/** A click on a line goes to the next step that is on it. */
function showFile(file) {
  fileShown = file;
  const isHere = line => action => action?.file === file && action.line === line;
  const running = new Set(data.actions.filter(action => action.file === file).map(action => action.line));
  byId("file").textContent = file.split("/").at(-1);
  byId("source").replaceChildren();
  data.files[file].forEach((text, index) => {
    const line = byId("source").appendChild(element("div", {}, element("b", {}, String(index + 1)), text));
    line.classList.toggle("faulty", data.suspects.map(actionOf).some(isHere(index + 1)));
    if (!running.has(index + 1)) return;
    line.classList.add("runs");
    line.onclick = () => {
      const steps = range(0, lastStep).filter(step => isHere(index + 1)(actionAt(step)));
      show({step: steps.find(step => step > view.step) ?? steps[0] ?? view.step});
    };
  });
}

function drawSource() {
  const action = actionAt(view.step), source = byId("source");
  const file = action?.file ?? fileShown ?? data.actions[0]?.file;
  if (file !== fileShown) showFile(file);
  source.querySelector(".current")?.classList.remove("current");
  const line = action && source.children[action.line - 1];
  if (!line) return;
  line.classList.add("current");
  const below = line.offsetTop - source.scrollTop;
  if (below < 0 || below > source.clientHeight - 2 * line.offsetHeight) source.scrollTop = line.offsetTop - source.clientHeight / 2;
}

/** A thread is idle on a line if it is not there, or only finds a condition false. */
function drawLanes(events) {
  const busy = new Set(), isBarrier = endsPhase(view.step);
  for (const event of events) {
    const {deed, array} = actionOf(event);
    const works = isBarrier ? array >= 0 && !isPrivate(array) : deed !== "branch" || hasFlag(event, HOLDS);
    if (works) busy.add(threadOf(event));
  }
  const waiting = new Set(eventsByStep[view.step].map(threadOf));
  const isStuck = isBarrier && view.step < lastStep && !data.truncated && !data.barriers[phaseOf(view.step)];
  [...byId("lanes").children].forEach((lane, thread) => {
    const state = isStuck && !waiting.has(thread) ? "absent" : busy.has(thread) ? "busy" : "idle";
    lane.className = thread === view.thread ? `${state} mine` : state;
  });
  byId("lanes-count").textContent = isStuck ? `${waiting.size} wait here, and ${threadCount - waiting.size} never come` :
      `${busy.size} ${isBarrier ? "touched memory" : "at work"}, ${threadCount - busy.size} idle`;
}

const MOST_DEEDS = 12, MOST_VARIABLES = 80;

function drawThread(events) {
  byId("thread").value = view.thread;
  byId("thread-place").textContent = `${data.group_size[1] * data.group_size[2] > 1 ? `at ${coordinates(view.thread, data.group_size)}, ` : ""}` +
      `lane ${view.thread % data.subgroup_size} of ${say.warp} ${Math.floor(view.thread / data.subgroup_size)}`;
  const mine = events.filter(event => threadOf(event) === view.thread);
  const items = mine.slice(-MOST_DEEDS).map(event => element("li", {},
      endsPhase(view.step) ? `line ${actionOf(event).line}: ` : "", link(deedText(event), () => showEvent(event))));
  if (mine.length > MOST_DEEDS) items.unshift(element("li", {className: "faint"}, `${mine.length - MOST_DEEDS} earlier ones are left out`));
  byId("deeds").replaceChildren(...(items.length ? items : [element("li", {className: "faint"}, "does nothing here")]));

  const variables = new Map();
  for (let event = 0; event < eventCount; ++event) {
    if (threadOf(event) !== view.thread || stepOf(event) > view.step) continue;
    const {array} = actionOf(event);
    if (array >= 0 && isPrivate(array) && !isRead(event)) variables.set(cellName(array, cellOf(event)), event);
  }
  byId("variables").replaceChildren(
      ...data.arguments.filter(([name]) => !variables.has(name)).map(([name, value]) => element("span", {className: "faint"}, `${name} = ${value}`)),
      ...[...variables.values()].slice(0, MOST_VARIABLES).map(event =>
        element("span", {className: stepOf(event) === view.step ? "fresh" : ""}, equation(event))),
      variables.size > MOST_VARIABLES ? `and ${variables.size - MOST_VARIABLES} more` : "");
}

const whoAndWhere = event => link(`${threadName(threadOf(event))} on line ${actionOf(event).line}`, () => showEvent(event));

/** What went into an event. A variable is opened in turn, as far as `depth`. */
function sourceList(event, depth) {
  const items = sourcesOf(event).map(source => {
    const {array, deed} = actionOf(source);
    if (array < 0) return element("li", {}, `an operation of its ${say.warp}, by `, whoAndWhere(source));
    const item = element("li", {}, element("code", {}, deed === "atomic" ? deedText(source) : equation(source)));
    if (isPrivate(array)) {
      item.append(isRead(source) ? ", read by " : ", set by ", whoAndWhere(source));
      if (depth > 1) item.append(sourceList(source, depth - 1));
    } else if (writerFor(source) !== undefined) {
      item.append(", written by ", whoAndWhere(writerFor(source)));
    } else if (!hasFlag(source, UNSET | OUT_OF_BOUNDS)) {
      item.append(`, from outside this ${say.group}`);
    }
    return item;
  });
  return element("ul", {}, ...items);
}

/** Returns the write that it describes, if any. */
function drawCell(events) {
  const panel = byId("cell");
  if (view.array < 0) {
    panel.replaceChildren(element("h2", {}, "A cell"), element("p", {className: "faint"}, "Click one to see who wrote it, and from what."));
    return undefined;
  }
  let content = view.event ?? contentAt(view.array, view.cell, view.step);
  panel.replaceChildren(element("h2", {}, content === undefined ? cellName(view.array, view.cell) : equation(content)));
  const isKnown = content !== undefined && !hasFlag(content, UNSET | OUT_OF_BOUNDS);
  if (view.event !== undefined && isRead(content)) content = writerFor(content) ?? content;
  const isWritten = content !== undefined && !isRead(content);
  if (isWritten) {
    const {deed} = actionOf(content);
    panel.append(element("p", {}, deed === "atomic" ? `Changed atomically from ${exactText(content, OTHER)} by ` : "Written by ",
                         whoAndWhere(content), sourcesOf(content).length ? ", from" : "."), sourceList(content, 3));
  } else {
    panel.append(element("p", {}, isKnown ? `It came from outside this ${say.group}.` : `This ${say.group} has not written it so far.`));
  }
  const readers = new Set(events.filter(event => isRead(event) && actionOf(event).array === view.array && cellOf(event) === view.cell).map(threadOf));
  if (readers.size > 0) {
    const names = [...readers].slice(0, 8).map(threadName).join(", ");
    panel.append(element("p", {}, `Read here by ${names}${readers.size > 8 ? ` and ${readers.size - 8} more` : ""}.`));
  }
  return isWritten ? content : undefined;
}

const grids = range(0, data.arrays.length).filter(array => !isPrivate(array))
    .map(array => new ArrayGrid(array, (array, cell) => show({array, cell})));
const hasLargeTiles = grids.some(grid => grid.isTable && grid.columns > 20 && grid.rows.length > 20 && data.arrays[grid.array].space === "shared");
const tree = new ValueTree(byId("tree"), showEvent);

function draw() {
  const events = eventsShownAt(view.step);
  drawPosition();
  drawSource();
  drawLanes(events);
  drawThread(events);
  const write = drawCell(events);
  const marks = {suspect: data.suspects, origin: write === undefined ? [] : readsBehind(write)};
  for (const grid of grids) grid.draw(view, events.filter(event => actionOf(event).array === grid.array), marks);
  tree.draw(view.step, write);
  byId("numbers").checked = view.values;
  byId("legend-note").textContent = view.values ? "A small number says who touched a cell." :
      `Strong colours are its ${say.warp}'s, and grey grows with the value.`;
}

function switchTheme() {
  const style = document.documentElement.style;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

function wireControls() {
  const commands = {
    ArrowLeft: press => press.shiftKey ? stepByBarrier(-1) : show({step: view.step - 1}),
    ArrowRight: press => press.shiftKey ? stepByBarrier(1) : show({step: view.step + 1}),
    Home: () => show({step: 0}),
    End: () => show({step: lastStep}),
    "[": () => show({thread: view.thread - 1}),
    "]": () => show({thread: view.thread + 1}),
    Escape: () => show({array: -1}),
    v: () => show({values: !view.values}),
    d: switchTheme,
  };
  document.onkeydown = press => {
    if (press.target === byId("thread") || press.ctrlKey || press.metaKey || !commands[press.key]) return;
    if (press.altKey && press.key.startsWith("Arrow")) return;
    press.preventDefault();
    commands[press.key](press);
  };
  byId("back").onclick = () => show({step: view.step - 1});
  byId("forward").onclick = () => show({step: view.step + 1});
  byId("back-barrier").onclick = () => stepByBarrier(-1);
  byId("forward-barrier").onclick = () => stepByBarrier(1);
  byId("numbers").onchange = commands.v;
  byId("theme").onclick = switchTheme;
  byId("slider").max = lastStep;
  byId("slider").oninput = ({target}) => show({step: target.valueAsNumber});
  byId("thread").max = threadCount - 1;
  byId("thread").oninput = ({target}) => Number.isInteger(target.valueAsNumber) && show({thread: target.valueAsNumber});
}

function buildPanels() {
  byId("group").textContent = `${say.group} ${coordinates(data.group, data.groups)}`;
  byId("lanes-title").textContent = `${capitalised(say.thread)}s, a ${say.warp} to a row`;
  byId("thread-title").textContent = capitalised(say.thread);
  byId("legend-thread").textContent = `by the chosen ${say.thread}`;
  byId("lanes").style.gridTemplateColumns = `repeat(${Math.min(data.subgroup_size, threadCount)}, minmax(0, 14px))`;
  byId("lanes").append(...range(0, threadCount).map(thread => element("i", {title: threadName(thread), onclick: () => show({thread})})));
  byId("suspects")?.append(...data.suspects.toReversed().map(event => element("button", {onclick: () => showEvent(event)},
      `Line ${actionOf(event).line}: ${threadName(threadOf(event))} ${deedText(event)}`)));
  byId("tree-section").hidden = !tree.isWorthShowing;
  byId("legend-error").hidden = data.suspects.length === 0;
  // Large tiles stay in the order in which the data goes through them. Otherwise shared memory leads.
  const rank = grid => hasLargeTiles || data.arrays[grid.array].space !== "shared" ? 1 : 0;
  byId("arrays").append(...grids.toSorted((a, b) => rank(a) - rank(b)).map(grid => grid.section));
}

/** At the error, or else at the first barrier. An address may say otherwise: #barrier=3&thread=5. */
function openingView() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const number = name => /^\d+$/.test(asked.get(name)) ? Number(asked.get(name)) : undefined;
  const ends = range(0, lastStep + 1).filter(endsPhase);
  const opening = {step: ends[0], values: !hasLargeTiles};
  if (data.suspects.length > 0) {
    const [event] = data.suspects, {array} = actionOf(event);
    opening.step = stepOf(event);
    if (array >= 0 && !isPrivate(array)) Object.assign(opening, {array, cell: cellOf(event), event});
  }
  if (number("barrier") > 0) Object.assign(opening, {step: ends[number("barrier") - 1] ?? lastStep, event: undefined});
  opening.thread = number("thread") ?? data.thread;
  for (const {array, rows} of asked.has("cell") ? grids : []) {
    const cell = rows.flat().find(each => cellName(array, each) === asked.get("cell"));
    if (cell !== undefined) Object.assign(opening, {array, cell, event: undefined});
  }
  return opening;
}

wireControls();
buildPanels();
show(openingView());

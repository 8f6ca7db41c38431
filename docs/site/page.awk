# Turns Markdown as a code host reads it into Markdown as Doxygen 1.9.4 does, which has no names for
# headings and cannot follow links to them. `file` is the page's path in the repository.

function page_name(path,    parts, count) {
  count = split(path, parts, "/")
  if (parts[count] == "README.md") path = count > 1 && parts[count - 1] != ".." ? "lesson_" parts[count - 1] : "index"
  else path = substr(parts[count], 1, length(parts[count]) - 3)
  gsub(/-/, "_", path)
  return path
}

function slug(text) {
  text = tolower(text)
  gsub(/[^a-z0-9 -]/, "", text)
  gsub(/[ -]/, "_", text)
  return text
}

# The site has no source files, so a link to one keeps only its words.
function link(words, target,    parts) {
  if (target ~ /^https?:/) return "[" words "](" target ")"
  if (target ~ /\.png$/) { sub(/.*\//, "", target); return "[" words "](" target ")" }
  split(target, parts, "#")
  if (parts[1] != "" && parts[1] !~ /\.md$/) return words
  target = parts[1] == "" ? page : page_name(parts[1])
  gsub(/`/, "", words)
  return "[" words "](@ref " target (parts[2] == "" ? "" : "__" slug(parts[2])) ")"
}

# Doxygen misreads bold text that starts with code, and code with a quote, a bar or a per cent sign.
function with_tags(text,    result, i, letter, code) {
  for (i = 1; i <= length(text); i++) {
    letter = substr(text, i, 1)
    code = substr(text, i + 1, index(substr(text, i + 1), "`") - 1)
    if (letter == "`" && !in_span && code ~ /['%]|\\\|/) {
      i += length(code) + 1
      gsub(/\\\|/, "|", code)
      gsub(/[\\@&$#<>%|]|--/, "\\\\&", code)
      letter = "<tt>" code "</tt>"
    }
    if (letter == "`") in_span = !in_span
    if (!in_span && substr(text, i, 2) == "**") {
      is_bold = !is_bold
      letter = is_bold ? "<b>" : "</b>"
      i++
    }
    result = result letter
  }
  return result
}

BEGIN { page = page_name(file) }

/^ *```/ {
  in_code = !in_code
  sub(/```(c|cuda|glsl|opencl)$/, "```cpp")
  sub(/```(text|sh|toml|json|yaml|console|cmake)$/, "```{.unparsed}")
}
in_code || /^ *```/ { print; next }

# Doxygen would take the number for the start of a list.
/^# [0-9]+\. / { sub(/^# /, "# Lesson "); sub(/\. /, " - ") }
/^# / { print $0 " {#" (page == "index" ? "mainpage" : page) "}"; next }
/^##+ / { title = $0; sub(/^#+ /, "", title); print substr($0, 2) " {#" page "__" slug(title) "}"; next }

{
  line = ""
  while (match($0, /\[[^][]*\]\([^() ]*\)/)) {
    before = substr($0, 1, RSTART - 1)
    whole = substr($0, RSTART, RLENGTH)
    $0 = substr($0, RSTART + RLENGTH)
    line = line before
    # After an odd number of backticks, it is code such as a[i](x).
    if (gsub(/`/, "`", line) % 2 == 1) line = line whole
    else line = line link(substr(whole, 2, index(whole, "](") - 2), substr(whole, index(whole, "](") + 2, length(whole) - index(whole, "](") - 2))
  }
  print with_tags(line $0)
}

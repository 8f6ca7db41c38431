// Each array as a grid. Shared memory is drawn whole, and a buffer where this group touches it.

const MOST_CELLS = 4096;
// Untouched cells are drawn between two touched ones that are no further apart than this.
const LONGEST_GAP = 4;

const range = (begin, end) => Array.from({length: end - begin}, (_, i) => begin + i);

function chunks(list, size) {
  return range(0, Math.ceil(list.length / size)).map(i => list.slice(i * size, (i + 1) * size));
}

/** In a group with rows, how far apart two neighbouring threads reach into a matrix. */
function rowLengthOf(array) {
  const [width, height] = data.group_size, firsts = new Map();
  for (let event = 0; height > 1 && event < eventCount && firsts.size < 3; ++event) {
    // These are away from the edge, where a halo's index may be clamped.
    const corner = (height >> 1) * width + (width >> 1) - threadOf(event);
    if (actionOf(event).array === array && [0, 1, width].includes(corner) && !firsts.has(corner)) firsts.set(corner, cellOf(event));
  }
  const apart = Math.max(...[1, width].map(corner => Math.abs(firsts.get(corner) - firsts.get(0)) || 0));
  return apart > LONGEST_GAP ? apart : Infinity;
}

/** Stretches of neighbouring cells. A tile of a matrix has one for each of its rows. */
function stretchesOf(cells, rowLength) {
  const stretches = [];
  for (const cell of cells) {
    const last = stretches.at(-1);
    const isNear = last && cell - last.at(-1) <= LONGEST_GAP;
    if (isNear && Math.floor(cell / rowLength) === Math.floor(last[0] / rowLength)) last.push(...range(last.at(-1) + 1, cell + 1));
    else stretches.push([cell]);
  }
  return stretches;
}

/** Rows of cells, and whether they are those of a table. */
function layOut(array) {
  const {space, extents, members} = data.arrays[array];
  const count = extents.reduce((product, extent) => product * extent, members.length);
  const touched = [...eventsByCell[array].keys()].sort((a, b) => a - b);
  const across = members.length * Math.max(1, Math.floor(16 / members.length));
  if (space === "shared") {
    const length = extents.length > 1 ? extents.at(-1) * members.length : count;
    const isTable = extents.length > 1 && length <= 80;
    const rows = chunks(range(0, count), isTable ? length : across);
    const outside = touched.filter(cell => cell < 0 || cell >= count);
    return {rows: rows.concat(chunks(outside, across)), isTable};
  }
  const stretches = stretchesOf(touched, rowLengthOf(array));
  const isTable = stretches.length > 1 && stretches.every(each => each.length <= 80) &&
      touched.length >= 4 * stretches.length;
  return {rows: isTable ? stretches : chunks(stretches.flat(), across), isTable};
}

class ArrayGrid {
  constructor(array, choose) {
    this.array = array;
    Object.assign(this, layOut(array));
    this.columns = this.rows.reduce((most, row) => Math.max(most, row.length), 1);
    this.rowsShown = Math.max(1, Math.floor(MOST_CELLS / this.columns));
    this.measure();
    this.grid = element("div", {className: "grid", tabIndex: 0, ariaLabel: data.arrays[array].name});
    this.caption = element("small");
    this.section = element("section", {}, element("h2", {}, data.arrays[array].name, " ", this.caption), this.grid);
    this.build(0);

    // A click must leave the arrow keys to the steps.
    this.grid.onmousedown = mouse => mouse.target !== this.grid && mouse.preventDefault();
    this.grid.onclick = ({target}) => target.cell !== undefined && choose(array, target.cell);
    this.grid.onmouseover = ({target}) => {
      if (target.cell === undefined) return;
      target.title = target.content === undefined ? cellName(array, target.cell) : equation(target.content);
    };
    this.grid.onkeydown = press => {
      const move = {ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0]}[press.key];
      if (!move || press.shiftKey) return;
      press.preventDefault();
      press.stopPropagation();
      const row = this.rowOf(this.chosen);
      const next = row < 0 ? this.rows[0][0] : this.rows[row + move[0]]?.[this.rows[row].indexOf(this.chosen) + move[1]];
      if (next !== undefined) choose(array, next);
    };
  }

  rowOf(cell) { return this.rows.findIndex(row => row.includes(cell)); }

  /** Finds the range of the values, for shading, and the room that they need. */
  measure() {
    Object.assign(this, {least: Infinity, most: -Infinity, characters: 3});
    let budget = MOST_CELLS;
    for (const list of eventsByCell[this.array].values()) {
      if (budget-- === 0) break;
      for (const event of new Set([list[0], list.at(-1)])) {
        if (hasFlag(event, UNSET | OUT_OF_BOUNDS)) continue;
        this.characters = Math.max(this.characters, shortText(event).length);
        const number = Number(numberOf(event));
        if (!Number.isFinite(number)) continue;
        this.least = Math.min(this.least, number);
        this.most = Math.max(this.most, number);
      }
    }
  }

  build(firstRow) {
    const {name, space} = data.arrays[this.array];
    const rows = this.rows.slice(firstRow, firstRow + this.rowsShown);
    this.boxes = new Map();
    this.grid.replaceChildren();
    for (const row of rows) {
      const label = element("b", {}, cellName(this.array, row[0]).slice(name.length));
      label.style.gridColumn = 1;
      const boxes = row.map(cell => this.boxes.set(cell, element("i", {cell})).get(cell));
      this.grid.append(label, ...boxes);
    }
    this.caption.textContent = space === "shared" ? "shared" : `${space}, where this ${say.group} touches it`;
    if (rows.length < this.rows.length)
      this.caption.textContent += `; rows ${firstRow + 1} to ${firstRow + rows.length} of ${this.rows.length}`;
  }

  /** A large array is drawn in part, which follows the cell that matters. */
  bringIntoView(cell) {
    if (cell === undefined || this.boxes.has(cell)) return;
    const row = this.rowOf(cell);
    if (row >= 0) this.build(Math.max(0, Math.min(row - (this.rowsShown >> 1), this.rows.length - this.rowsShown)));
  }

  /** `events` are those of this array at the step, and `marks` maps a class to some events. */
  draw(view, events, marks) {
    this.chosen = view.array === this.array ? view.cell : undefined;
    const mine = events.find(event => threadOf(event) === view.thread);
    this.bringIntoView(this.chosen ?? (mine === undefined ? undefined : cellOf(mine)));

    const warp = thread => Math.floor(thread / data.subgroup_size);
    const touches = new Map();
    const touchOf = cell => touches.get(cell) ?? touches.set(cell, {classes: new Set(), threads: new Set()}).get(cell);
    for (const event of events) {
      const {classes, threads} = touchOf(cellOf(event));
      classes.add(isRead(event) ? "read" : "write");
      threads.add(threadOf(event));
      if (threadOf(event) === view.thread) classes.add("mine");
      if (warp(threadOf(event)) === warp(view.thread)) classes.add("warp");
      if (hasFlag(event, OUT_OF_BOUNDS)) classes.add("outside");
    }
    for (const [name, marked] of Object.entries(marks)) {
      for (const event of marked) if (actionOf(event).array === this.array) touchOf(cellOf(event)).classes.add(name);
    }
    if (this.chosen !== undefined) touchOf(this.chosen).classes.add("chosen");

    this.grid.classList.toggle("compact", !view.values);
    const width = view.values ? `calc(${this.characters}ch + 5px)` : "8px";
    this.grid.style.gridTemplateColumns = `max-content repeat(${this.columns}, ${width})`;
    for (const [cell, box] of this.boxes) this.drawCell(box, contentAt(this.array, cell, view.step), touches.get(cell), view.values);
  }

  drawCell(box, content, touch, showsValues) {
    box.content = content;
    const text = showsValues && content !== undefined ? shortText(content) : "";
    if (box.textContent !== text) box.textContent = text;
    box.className = touch ? [...touch.classes].join(" ") : "";
    const [first, second] = touch?.threads ?? [];
    if (first === undefined) delete box.dataset.by; else box.dataset.by = second === undefined ? first : `${first}+`;
    const share = content === undefined ? NaN : (Number(numberOf(content)) - this.least) / (this.most - this.least || 1);
    const shade = Number.isFinite(share) ? 0.16 + (showsValues ? 0 : 0.6 * Math.min(1, Math.max(0, share))) : 0.06;
    box.style.setProperty("--shade", shade.toFixed(2));
  }
}

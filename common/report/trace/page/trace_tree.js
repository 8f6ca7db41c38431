// Shared memory from barrier to barrier, a row each, with a line from each value to those that it
// was made from. A reduction comes out as its tree, and a sort as its network.

const MOST_TREE_ROWS = 64, MOST_TREE_COLUMNS = 2048, MOST_WRITES_FOLLOWED = 16;
const TREE_WIDTH = 800, TREE_MARGIN = 74, ROW_PITCH = 38, NODE_HEIGHT = 16;

class ValueTree {
  constructor(holder, chooseEvent) {
    this.holder = holder;
    this.findRows();
    this.parents = new Map();
    for (const event of this.rowOf.keys()) this.parents.set(event, this.parentsOf(event));
    this.isWorthShowing = [...this.parents.values()].some(parents => parents.length > 0);
    if (!this.isWorthShowing) return;
    this.placeColumns();
    this.build();
    holder.onclick = mouse => {
      const box = this.svg.getBoundingClientRect(), scale = TREE_WIDTH / box.width;
      const row = this.rows[Math.floor((mouse.clientY - box.top) * scale / ROW_PITCH)];
      const event = row?.nodes.get(this.edges.findLastIndex(edge => edge <= (mouse.clientX - box.left) * scale));
      if (event !== undefined) chooseEvent(event);
    };
  }

  /** A row is the last writes to one array between two barriers. */
  findRows() {
    const rows = new Map();
    data.arrays.forEach(({space, extents, members}, array) => {
      const isFlat = extents.length === 1 || (extents.length === 2 && extents[0] === 2);
      const count = extents.reduce((product, extent) => product * extent, members.length);
      if (space !== "shared" || !isFlat || count > MOST_TREE_COLUMNS) return;
      for (const [cell, events] of eventsByCell[array]) {
        for (const event of events) {
          if (isRead(event) || hasFlag(event, OUT_OF_BOUNDS)) continue;
          const phase = phaseOf(stepOf(event)), key = phase * data.arrays.length + array;
          if (!rows.has(key)) rows.set(key, {phase, array, nodes: new Map()});
          // The two halves of a double buffer share their columns.
          rows.get(key).nodes.set(cell % (extents.at(-1) * members.length), event);
        }
      }
    });
    this.isCut = rows.size > MOST_TREE_ROWS;
    this.rows = [...rows].sort((a, b) => a[0] - b[0]).slice(0, MOST_TREE_ROWS).map(([, row]) => row);
    this.rowOf = new Map();
    this.columnOf = new Map();
    this.rows.forEach((row, index) => row.nodes.forEach((event, column) => {
      this.rowOf.set(event, index);
      this.columnOf.set(event, column);
    }));
  }

  /** Looks through the writes that are in no earlier row, such as the first of two to one cell. */
  parentsOf(child) {
    const parents = new Set(), pending = new Set([child]);
    for (const event of pending) {
      for (const writer of readsBehind(event).map(writerFor)) {
        if (this.rowOf.get(writer) < this.rowOf.get(child)) parents.add(writer);
        else if (writer !== undefined && pending.size < MOST_WRITES_FOLLOWED) pending.add(writer);
      }
    }
    return [...parents];
  }

  /** Where not all values would fit, the columns that are written most often get the room. */
  placeColumns() {
    const writes = [];
    for (const column of this.columnOf.values()) writes[column] = (writes[column] ?? 0) + 1;
    const counts = Array.from(writes, count => count ?? 0), most = Math.max(...counts);
    const isCrowded = (TREE_WIDTH - TREE_MARGIN) / counts.length < 22;
    const weights = counts.map(count => isCrowded ? 2 ** Math.max(count - most, -10) : 1);
    const unit = (TREE_WIDTH - TREE_MARGIN) / weights.reduce((sum, weight) => sum + weight);
    this.edges = [TREE_MARGIN];
    for (const weight of weights) this.edges.push(this.edges.at(-1) + weight * unit);
  }

  middle(event) {
    const column = this.columnOf.get(event);
    return ((this.edges[column] + this.edges[column + 1]) / 2).toFixed(1);
  }

  top(event) { return this.rowOf.get(event) * ROW_PITCH + 2; }

  edgesInto(event) {
    return this.parents.get(event)
        .map(parent => `M${this.middle(parent)} ${this.top(parent) + NODE_HEIGHT}L${this.middle(event)} ${this.top(event)}`).join("");
  }

  boxOf(event) {
    const column = this.columnOf.get(event), width = this.edges[column + 1] - this.edges[column];
    const inner = (width > 4 ? width - 1.5 : width).toFixed(2);
    return `M${this.edges[column].toFixed(2)} ${this.top(event)}h${inner}v${NODE_HEIGHT}h-${inner}z`;
  }

  add(parent, tag, attributes, text = "") {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.textContent = text;
    return parent.appendChild(made);
  }

  build() {
    const height = (this.rows.length - 1) * ROW_PITCH + NODE_HEIGHT + 4;
    this.svg = this.add(this.holder, "svg", {viewBox: `0 0 ${TREE_WIDTH} ${height}`, role: "img",
                                             "aria-label": "Shared memory at each barrier"});
    const hasSeveralArrays = this.rows.some(row => row.array !== this.rows[0].array);
    this.rows.forEach((row, index) => {
      const events = [...row.nodes.values()], baseline = index * ROW_PITCH + 14;
      const barrier = data.barriers[row.phase];
      let label = data.rounds[row.phase]?.startsWith("after") ? `round ${barrier.round}` : `barrier ${row.phase + 1}`;
      if (!barrier) label = "the end";
      if (hasSeveralArrays) label = data.arrays[row.array].name.slice(0, 10);
      row.group = this.add(this.svg, "g", {});
      this.add(row.group, "text", {x: 0, y: baseline}, label);
      this.add(row.group, "path", {class: "nodes", d: events.map(event => this.boxOf(event)).join("")});
      this.add(row.group, "path", {class: "edges", "stroke-width": Math.min(1.2, 24 / events.length + 0.15),
                                   d: events.map(event => this.edgesInto(event)).join("")});
      for (const [column, event] of row.nodes) {
        const room = this.edges[column + 1] - this.edges[column];
        if (room > 12 && shortText(event).length * 6.4 + 2 < room)
          this.add(row.group, "text", {class: "value", x: this.middle(event), y: baseline}, shortText(event));
      }
    });
    this.lineage = this.add(this.svg, "path", {class: "lineage"});
    if (this.isCut) this.holder.append(element("small", {}, `These are the first ${MOST_TREE_ROWS} rows.`));
  }

  /** Picks out all that went into `chosen`, which is an event or undefined. */
  draw(step, chosen) {
    if (!this.isWorthShowing) return;
    for (const {group, phase} of this.rows) {
      group.classList.toggle("now", phase === phaseOf(step));
      group.classList.toggle("later", phase > phaseOf(step));
    }
    const ancestors = new Set(this.rowOf.has(chosen) ? [chosen] : []);
    for (const event of ancestors) for (const parent of this.parents.get(event)) ancestors.add(parent);
    this.lineage.setAttribute("d", [...ancestors].map((event, i) => (i ? "" : this.boxOf(event)) + this.edgesInto(event)).join(""));
  }
}

// The recorded events, and the questions that the page asks of them. An event is its index.

const data = JSON.parse(document.getElementById("data").textContent);
const say = data.words;
const threadCount = data.group_size[0] * data.group_size[1] * data.group_size[2];
// One more step than were recorded stands for the end of the kernel.
const lastStep = data.step_phases.length;

function decode(id) {
  const text = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  return bytes.buffer;
}

// The layout and the flags are those of trace::Event.
const EVENT_BYTES = 40, VALUE = 0, OTHER = 8;
const HOLDS = 1, OUT_OF_BOUNDS = 2, UNSET = 4;
const raw = new DataView(decode("events"));
const allSources = new Uint32Array(decode("sources"));
const eventCount = raw.byteLength / EVENT_BYTES;

const word = (event, at) => raw.getUint32(event * EVENT_BYTES + at, true);
const cellOf = event => word(event, 16) + raw.getInt32(event * EVENT_BYTES + 20, true) * 2 ** 32;
const actionOf = event => data.actions[word(event, 24)];
const stepOf = event => word(event, 28);
const threadOf = event => raw.getUint16(event * EVENT_BYTES + 36, true);
const hasFlag = (event, flag) => (raw.getUint8(event * EVENT_BYTES + 39) & flag) !== 0;
const sourcesOf = event =>
  [...allSources.subarray(word(event, 32), word(event, 32) + raw.getUint8(event * EVENT_BYTES + 38))];
const isRead = event => actionOf(event).deed === "read";
const isPrivate = array => data.arrays[array].space === "private";

const phaseOf = step => step < lastStep ? data.step_phases[step] : data.barriers.length;
const actionAt = step => step < lastStep ? data.actions[data.step_actions[step]] : null;
/** A barrier, or the end. */
const endsPhase = step => step === lastStep || actionAt(step).deed === "barrier";

const eventsByStep = Array.from({length: lastStep + 1}, () => []);
/** For each array, a map from a cell to its events in the order in which they ran. */
const eventsByCell = data.arrays.map(() => new Map());
for (let event = 0; event < eventCount; ++event) {
  eventsByStep[stepOf(event)].push(event);
  const array = actionOf(event).array;
  if (array < 0 || isPrivate(array)) continue;
  const list = eventsByCell[array].get(cellOf(event));
  if (list) list.push(event); else eventsByCell[array].set(cellOf(event), [event]);
}

/** A line shows its own events. A barrier shows all those since the one before. */
function eventsShownAt(step) {
  let first = step;
  while (endsPhase(step) && first > 0 && phaseOf(first - 1) === phaseOf(step)) --first;
  return eventsByStep.slice(first, step + 1).flat();
}

/** The event that tells what a cell holds after a step: its last write, or else its first read. */
function contentAt(array, cell, step) {
  const list = eventsByCell[array].get(cell) ?? [];
  const write = list.findLast(event => stepOf(event) <= step && !isRead(event));
  if (write !== undefined) return hasFlag(write, OUT_OF_BOUNDS) ? undefined : write;
  return list.length > 0 && isRead(list[0]) && !hasFlag(list[0], UNSET | OUT_OF_BOUNDS) ? list[0] : undefined;
}

/** The write whose value a read or an atomic got, if this group made it. */
function writerFor(read) {
  const list = eventsByCell[actionOf(read).array].get(cellOf(read)) ?? [];
  return list.findLast(event => event < read && !isRead(event));
}

/** The reads of memory that went into an event, looking through the thread's variables. */
function readsBehind(event, most = 64) {
  const reads = [], seen = new Set(), pending = sourcesOf(event);
  while (pending.length > 0 && seen.size < most) {
    const source = pending.pop(), array = actionOf(source).array;
    if (seen.has(source) || array < 0) continue;
    seen.add(source);
    if (isPrivate(array)) pending.push(...sourcesOf(source)); else reads.push(source);
  }
  return reads;
}

function halfFrom(bits) {
  const exponent = (bits >> 10) & 31, fraction = bits & 1023, sign = bits & 0x8000 ? -1 : 1;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (fraction + 1024) * 2 ** (exponent - 25) : fraction * 2 ** -24);
}

function numberOf(event, side = VALUE) {
  const {kind, bytes} = actionOf(event), at = event * EVENT_BYTES + side;
  if (kind === "f") {
    if (bytes === 2) return halfFrom(raw.getUint16(at, true));
    return bytes === 4 ? raw.getFloat32(at, true) : raw.getFloat64(at, true);
  }
  const bits = raw.getBigUint64(at, true);
  return kind === "i" ? BigInt.asIntN(8 * bytes, bits) : bits;
}

/** With as few digits as tell it from its neighbours. */
function exactText(event, side = VALUE) {
  const number = numberOf(event, side), {kind, bytes} = actionOf(event);
  if (kind !== "f" || bytes === 8 || !Number.isFinite(number)) return String(number);
  for (let digits = 1; ; ++digits) {
    const rounded = Number(number.toPrecision(digits));
    if (Math.fround(rounded) === number) return String(rounded);
  }
}

/** For a cell of a grid. */
function shortText(event) {
  const number = numberOf(event), size = Math.abs(Number(number));
  if (typeof number === "bigint" || (Number.isInteger(number) && size < 1e7)) return String(number);
  if (!Number.isFinite(number)) return String(number).replace("Infinity", "inf");
  if (size >= 1e7 || size < 1e-3) return number.toExponential(1);
  return size >= 1000 ? number.toFixed(0) : String(Number(size < 1 ? number.toFixed(3) : number.toPrecision(3)));
}

const modulo = (number, base) => ((number % base) + base) % base;

function cellName(array, cell) {
  const {name, extents, members} = data.arrays[array];
  let rest = Math.floor(cell / members.length), indices = members[modulo(cell, members.length)];
  for (const extent of extents.slice(1).reverse()) {
    indices = `[${modulo(rest, extent)}]${indices}`;
    rest = Math.floor(rest / extent);
  }
  return extents.length === 0 && rest === 0 ? name + indices : `${name}[${rest}]${indices}`;
}

function coordinates(number, [width, height, depth]) {
  const all = [number % width, Math.floor(number / width) % height, Math.floor(number / width / height)];
  if (depth > 1) return `(${all.join(", ")})`;
  return height > 1 ? `(${all[0]}, ${all[1]})` : String(number);
}

const threadName = thread => `${say.thread} ${coordinates(thread, data.group_size)}`;

/** "partial[5] = 12". */
function equation(event) {
  const name = cellName(actionOf(event).array, cellOf(event));
  if (hasFlag(event, OUT_OF_BOUNDS)) return `${name}, which is out of bounds`;
  return hasFlag(event, UNSET) ? `${name}, which is unset` : `${name} = ${exactText(event)}`;
}

function deedText(event) {
  const {deed, relation, array} = actionOf(event);
  switch (deed) {
    case "read": return `reads ${equation(event)}`;
    case "write": return `writes ${equation(event)}`;
    case "assign": return `sets ${equation(event)}`;
    case "atomic":
      if (hasFlag(event, UNSET | OUT_OF_BOUNDS)) return `atomically changes ${equation(event)}`;
      return `atomically changes ${cellName(array, cellOf(event))} from ${exactText(event, OTHER)} to ${exactText(event)}`;
    case "branch":
      return `${relation ? `${exactText(event)} ${relation} ${exactText(event, OTHER)}` : "the condition"} is ${hasFlag(event, HOLDS)}`;
    case "switch": return `switches on ${exactText(event)}`;
    case "barrier": return "waits at the barrier";
    default: return `joins in with its ${say.warp}`;
  }
}

/** Children that are strings stay text. */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

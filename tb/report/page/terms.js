// What the pages' words mean, and the units of their figures.
/* global byId, element, distinct */
/* exported meaningOf, withUnit, explain */
"use strict";

const phaseMeanings = new Map(Object.entries({
  arguments: "passing a call's arguments and its result, and removing them",
  linkage: "the call and the return themselves, with the wait for the code that follows each",
  saving: "saving and restoring registers, and the register stack's spills and fills",
  frame: "making room for the local variables, and giving it back",
  outer: "reaching the variables of enclosing procedures",
}));

const causeMeanings = new Map(Object.entries({
  address: "forming the address of an operand",
  address_interlock: "waiting for a register that an address needs",
  base_load: "loading a base register",
  branch: "in branches",
  bus_wait: "waiting while another master has the bus",
  call: "in call instructions",
  code_store: "fetching again after a store into code",
  decode: "working out what an instruction is",
  displacement_immediate: "decoding an instruction that has a displacement and a constant",
  execute: "in the instructions' own work",
  fetch: "waiting for code",
  fill: "waiting for words to come back from memory into the register stack",
  frame: "in ENTER and LEAVE",
  idle: "waiting for an interrupt",
  index: "adding an index register to an address",
  interrupt: "entering and leaving interrupts",
  interruption: "entering and leaving interruptions",
  linkage: "in call and return instructions",
  memory: "waiting for loads and stores",
  misaligned: "on operands that cross a word's boundary",
  partial_register: "reading a register just after a byte of it was written",
  prefix: "decoding prefixes",
  refetch: "fetching a branch's target that lies in the middle of a word",
  restore: "loading saved registers",
  return: "in return instructions",
  save: "storing registers for a call",
  spill: "waiting for words to leave the register stack for memory",
  stack: "in PUSH and POP",
  static_chain: "following the links to enclosing procedures' frames",
  supervisor: "in the built-in services",
  switch: "switching between coroutines or processes",
  synchronise: "on semaphores, locks and their queues",
  system_call: "in system calls",
  taken_branch: "decoding the target after a jump, a call or a return",
  timeout: "waiting for a reply that never comes",
  trap: "entering and leaving traps",
  wait_states: "in the waits that slow memory adds",
}));

/** Each with its unit, if the name does not say it, and its meaning. */
const figureMeanings = new Map(Object.entries({
  cycles: ["", "Clock cycles of the whole run. Their length differs between machines."],
  microseconds: ["", "The run's time at the clock rate that it was set to."],
  microseconds_at_fmax: ["", "The run's time at the register stack's highest clock rate."],
  instructions: ["", "Instructions that ran."],
  calls: ["", "Calls of the program's own procedures."],
  cycles_a_call: ["", "The cycles of all five phases of a call, over the number of calls."],
  checks: ["cycles", "Cycles in run-time checks of ranges, nil, overflow and the stack."],
  body: ["cycles", "Cycles that are not in a call, a check or the library."],
  library: ["cycles", "Cycles in the run-time library and the start-up code."],
  memory_traffic: ["bytes", "Bytes that the processor fetched, read and wrote."],
  code_size: ["bytes", "Bytes of the program's own procedures."],
  peak_stack: ["bytes", "The most bytes that the stack held in memory."],
  own_cycles: ["", "Cycles in the procedure itself."],
  total_cycles: ["", "Cycles in the procedure and in all that it called."],
  ratio: ["cycles over the baseline's", "The cycles over those of the baseline."],
  difference: ["per cent", "By how many per cent it is slower than the baseline. It is none if " +
    "the layouts alone could explain it."],
  layouts: ["", "How many random placements of code and data each figure is the mean of."],
  interval: ["", "The range that holds the mean over all layouts, with 95% confidence."],
  spilled: ["words", "Words that left the register stack for memory."],
  filled: ["words", "Words that came back from memory into the register stack."],
  cost: ["cycles", "The price of a trace's spills and fills."],
  optimum: ["cycles", "The least cost that any policy could reach, knowing the whole trace."],
  luts: ["", "Look-up tables that the register stack takes on the chip."],
  fmax_mhz: ["", "The register stack's highest clock rate on the chip, in megahertz."],
}));

/** Takes a column's name, such as "cycles", "phases.frame" or "causes.fetch". */
function termOf(name) {
  const [, kind, part] = /^(phases|causes|ratios)\.(.*)/.exec(name) || [];
  if (kind === "ratios") {
    return ["over the baseline's", `The figure ${part} over that of the baseline.`];
  }
  const meaning = kind && (kind === "phases" ? phaseMeanings : causeMeanings).get(part);
  return meaning ? ["cycles", `Cycles spent ${kind === "phases" ? "on " : ""}${meaning}.`]
    : figureMeanings.get(/(^|_)interval/.test(name) ? "interval" : name) || [];
}

const meaningOf = (name) => termOf(name)[1];
const withUnit = (name) => termOf(name)[0] ? `${name} (${termOf(name)[0]})` : name;

/** Lists those of the names that have a meaning, each without the prefix. */
function explain(id, names, prefix = "") {
  const shown = (name) => name.startsWith(prefix) ? name.slice(prefix.length) : name;
  byId(id).replaceChildren(...distinct(names).filter(meaningOf).flatMap(
    (name) => [element("dt", {}, shown(name)), element("dd", {}, meaningOf(name))]));
}

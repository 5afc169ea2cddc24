// A study's rows, kept by columns, and the reader's choice among them. A row is its number.
/* global data, byId, element, formatted, isNumber, brief, fileName, choice, choose, picked,
   hiddenBy */
/* exported points, chosenTable, chosenRows, showFilters */
"use strict";

class Rows {
  /** Each column has its different values, and picks one for each row or one for all. */
  constructor({count, columns}, order = []) {
    const place = (name) => order.includes(name) ? order.indexOf(name) : order.length;
    this.columns = new Map([...columns].sort((a, b) => place(a.name) - place(b.name))
      .map((column) => [column.name, column]));
    this.names = [...this.columns.keys()];
    this.all = Array.from({length: count}, (_, row) => row);
    this.chosenNames = this.names.slice(0, this.names.indexOf("status"));
    this.axes = this.chosenNames.filter((name) => this.columns.get(name).picks.length > 1);
    const status = this.reader("status");
    this.isGood = (row) => status(row) === "ok";
    this.groupings = new Map();
    const programs = this.valuesOf("program");
    this.areFileNamesClear = new Set(programs.map(fileName)).size === programs.length;
  }

  /** A function from a row to its cell, which is null if it has none. */
  reader(name) {
    const {values, picks} = this.columns.get(name) || {values: [null], picks: [0]};
    return picks.length === 1 ? () => values[picks[0]] : (row) => values[picks[row]];
  }

  valuesOf(name) {
    return this.columns.has(name) ? this.columns.get(name).values.slice(1) : [];
  }

  /** What a study chose is shown as it was written, so a year gets no comma. */
  writer(name) {
    const asWritten = (value) => value === null ? "" : String(value);
    return this.chosenNames.includes(name) ? asWritten : formatted;
  }

  tableColumns(names) {
    return [...new Set(names)].map(
      (name) => ({name, value: this.reader(name), text: this.writer(name)}));
  }

  /** Numbers the rows' groups, whose members agree in these columns, whatever is filtered out. */
  groupsBy(names) {
    const key = JSON.stringify(names);
    if (!this.groupings.has(key)) {
      this.groupings.set(key, names.length === 0 ? {ids: this.all.map(() => 0), count: 1}
        : this.split(this.groupsBy(names.slice(0, -1)), names[names.length - 1]));
    }
    return this.groupings.get(key);
  }

  split(groups, name) {
    const {values, picks = []} = this.columns.get(name) || {};
    if (picks.length <= 1) {
      return groups;
    }
    const numbers = new Map();
    const ids = groups.ids.map((id, row) => {
      const key = id * values.length + picks[row];
      return numbers.has(key) ? numbers.get(key) : numbers.set(key, numbers.size).size - 1;
    });
    return {ids, count: numbers.size};
  }

  /** The groups that have any of these rows, each as its number and those rows. */
  grouped(rows, names) {
    const {ids} = this.groupsBy(names);
    const groups = [];
    rows.forEach((row) => (groups[ids[row]] = groups[ids[row]] || []).push(row));
    return groups.map((members, id) => ({id, rows: members})).filter(Boolean);
  }

  /** A bare number would not say what it is. */
  describe(row, names) {
    return names.map((name) => {
      const value = this.reader(name)(row);
      if (name === "program" && this.areFileNamesClear) {
        return fileName(value);
      }
      const isBare = typeof value !== "string" || /^(true|false|[\d\s]+)$/.test(value);
      return isBare && value !== null ? `${name} = ${this.writer(name)(value)}` : value;
    }).filter(Boolean).join(", ");
  }

  isNumeric(name) {
    return this.valuesOf(name).some(isNumber);
  }
}

const points = new Rows(data.points, data.columns);
const tables = {"the points": points};
if (data.means) {
  tables["geometric means over the programs"] = new Rows(data.means, data.columns);
}

const chosenTable = () => tables[picked("rows", Object.keys(tables))];
const filterKey = (name) => `only.${name}`;

function hiddenMachines() {
  const machines = points.valuesOf("machine").filter(Boolean);
  return hiddenBy("machines", machines.length < 2 ? []
    : machines.map((machine) => ({key: machine, label: machine})));
}

function chosenRows(table) {
  const isHidden = hiddenMachines();
  const off = new Set(table.valuesOf("machine").filter(isHidden));
  const machine = table.reader("machine");
  return table.axes.reduce((rows, name) => {
    const [wanted, cell] = [choice(filterKey(name)), table.reader(name)];
    return wanted === null ? rows : rows.filter((row) => String(cell(row)) === wanted);
  }, table.all.filter((row) => !off.has(machine(row))));
}

/** A list of thousands of values would be of no use, so those are typed. */
function filterOf(table, name, at) {
  const values = table.valuesOf(name).map(String);
  const wanted = choice(filterKey(name));
  const attributes = {id: `filter-${at}`, autocomplete: "off"};
  let control;
  if (values.length > 200) {
    control = element("input", {...attributes, placeholder: "(all)", value: wanted || ""});
    control.onchange = () => choose({[filterKey(name)]: control.value || null});
  } else {
    control = element("select", attributes, ...["(all)", ...values].map(
      (value) => element("option", {}, brief(value, 80) || "(none)")));
    control.selectedIndex = values.indexOf(wanted) + 1;
    control.onchange = () => choose({[filterKey(name)]: [null, ...values][control.selectedIndex]});
  }
  return element("label", {}, `${name} `, control);
}

function showFilters() {
  const table = chosenTable();
  byId("rows-part").hidden = !data.means;
  byId("filters").replaceChildren(...table.axes.map((name, at) => filterOf(table, name, at)));
}

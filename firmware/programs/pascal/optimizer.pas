{ A compiler's middle and back: assignments are parsed into a graph that shares common
  subexpressions, constants are folded, dead code is dropped, and three registers are allocated by
  furthest next use. The code is then run, and checked against the graph. }
program optimizer(output);
const
  width = 48;
  mostnodes = 80;
  mostcode = 120;
  buckets = 31;
  registers = 3;
  never = 999;
type
  line = packed array [1..width] of char;
  variable = 'a'..'z';
  node = 0..mostnodes;
  register = 1..registers;
  operation = (literal, fetch, plus, minus, times, store, spill, reload);
  storage = array [variable] of integer;
var
  { Operands come before their users. A leaf's left is its number or its variable's code. }
  graph: array [node] of record
    op: operation;
    left, right: integer;
    chain: node;
    islive: boolean
  end;
  bucket: array [0..buckets] of node;
  current: array [variable] of node;
  results: set of variable;
  code: array [1..mostcode] of record op: operation; target, a, b: integer end;
  nodes, length, shared, folded, spills: integer;

function isleaf(n: node): boolean;
begin
  isleaf := graph[n].op in [literal, fetch]
end;

function apply(op: operation; a, b: integer): integer;
begin
  case op of
    plus: apply := a + b;
    minus: apply := a - b;
    times: apply := a * b
  end
end;

{ Value numbering: the same operation on the same operands is the same node. }
function numbered(op: operation; left, right: integer): node;
var hash: integer; n: node;

  function matches(n: node): boolean;
  begin
    matches := (n = 0) or (graph[n].op = op) and (graph[n].left = left) and (graph[n].right = right)
  end;

begin
  hash := (ord(op) + 5 * abs(left) + 11 * right) mod buckets;
  n := bucket[hash];
  while not matches(n) do n := graph[n].chain;
  if n = 0 then begin
    nodes := nodes + 1;
    n := nodes;
    graph[n].op := op;
    graph[n].left := left;
    graph[n].right := right;
    graph[n].islive := false;
    graph[n].chain := bucket[hash];
    bucket[hash] := n
  end
  else if not isleaf(n) then shared := shared + 1;
  numbered := n
end;

function constant(value: integer): node;
begin
  constant := numbered(literal, value, 0)
end;

function isconstant(n: node): boolean;
begin
  isconstant := graph[n].op = literal
end;

function equals(n: node; value: integer): boolean;
begin
  equals := isconstant(n) and (graph[n].left = value)
end;

{ Makes the node for an operation, or a simpler one with the same value. }
function combine(op: operation; a, b: node): node;
var simpler: node;

  function isoutoforder: boolean;
  begin
    if isconstant(a) <> isconstant(b) then isoutoforder := isconstant(a) else isoutoforder := a > b
  end;

begin
  if (op <> minus) and isoutoforder then combine := combine(op, b, a)
  else begin
    simpler := 0;
    if isconstant(a) and isconstant(b) then
      simpler := constant(apply(op, graph[a].left, graph[b].left))
    else if (op = minus) and (a = b) or (op = times) and equals(b, 0) then simpler := constant(0)
    else if equals(b, ord(op = times)) then simpler := a
    else if (op = times) and equals(b, 2) then simpler := combine(plus, a, a)
    else if (op <> minus) and (graph[a].op = op) and isconstant(b) then
      if isconstant(graph[a].right) then
        simpler := combine(op, graph[a].left, combine(op, graph[a].right, b));
    if simpler = 0 then combine := numbered(op, a, b)
    else begin
      folded := folded + 1;
      combine := simpler
    end
  end
end;

procedure parse(source: line);
var position: integer; ch: char; target: variable;

  procedure advance;
  begin
    repeat
      position := position + 1;
      if position > width then ch := '.' else ch := source[position]
    until ch <> ' '
  end;

  procedure expect(wanted: char);
  begin
    if ch <> wanted then writeln('expected ', wanted, ' at ', position:1, ' of ', source);
    advance
  end;

  function precedence: integer;
  begin
    if ch = '*' then precedence := 2 else precedence := ord(ch in ['+', '-'])
  end;

  function expression(weakest: integer): node;
  var tree: node; op: operation; strength: integer;

    function operand: node;
    var value: integer;
    begin
      if ch = '(' then begin
        advance;
        operand := expression(1);
        expect(')')
      end
      else if ch in ['a'..'z'] then begin
        if current[ch] = 0 then current[ch] := numbered(fetch, ord(ch), 0);
        operand := current[ch];
        advance
      end
      else begin
        value := 0;
        while ch in ['0'..'9'] do begin
          value := value * 10 + ord(ch) - ord('0');
          advance
        end;
        operand := constant(value)
      end
    end;

  begin
    tree := operand;
    while precedence >= weakest do begin
      strength := precedence;
      case ch of
        '+': op := plus;
        '-': op := minus;
        '*': op := times
      end;
      advance;
      tree := combine(op, tree, expression(strength + 1))
    end;
    expression := tree
  end;

begin
  position := 0;
  advance;
  while ch <> '.' do begin
    target := ch;
    advance;
    expect('=');
    current[target] := expression(1);
    expect(';')
  end
end;

procedure keep(n: node);
begin
  if not graph[n].islive then begin
    graph[n].islive := true;
    if not isleaf(n) then begin
      keep(graph[n].left);
      keep(graph[n].right)
    end
  end
end;

procedure emit(op: operation; target, a, b: integer);
begin
  length := length + 1;
  code[length].op := op;
  code[length].target := target;
  code[length].a := a;
  code[length].b := b
end;

procedure generate;
var
  holder: array [register] of node;
  issaved: array [node] of boolean;
  now: node;
  r, a, b: register;
  v: variable;

  function nextuse(n: node; from: integer): integer;
  var user, found: integer;
  begin
    found := never;
    user := from;
    while (n <> 0) and (user <= nodes) and (found = never) do begin
      with graph[user] do
        if islive and ((left = n) or (right = n)) then
          if not isleaf(user) then found := user;
      user := user + 1
    end;
    nextuse := found
  end;

  { Frees the register whose value is needed last. A leaf can be had again without a spill. }
  function vacate(from: integer): register;
  var r, best: register; use, furthest: integer;
  begin
    furthest := 0;
    for r := 1 to registers do begin
      use := nextuse(holder[r], from);
      if use > furthest then begin
        furthest := use;
        best := r
      end
    end;
    if furthest <> never then
      if not isleaf(holder[best]) and not issaved[holder[best]] then begin
        emit(spill, best, holder[best], 0);
        issaved[holder[best]] := true;
        spills := spills + 1
      end;
    vacate := best
  end;

  function load(n: node): register;
  var r, found: integer;
  begin
    found := 0;
    for r := 1 to registers do
      if holder[r] = n then found := r;
    if found = 0 then begin
      found := vacate(now);
      if isleaf(n) then emit(graph[n].op, found, graph[n].left, 0) else emit(reload, found, n, 0);
      holder[found] := n
    end;
    load := found
  end;

begin
  for r := 1 to registers do holder[r] := 0;
  for v := 'a' to 'z' do
    if v in results then keep(current[v]);
  for now := 1 to nodes do
    if graph[now].islive then begin
      issaved[now] := false;
      if not isleaf(now) then begin
        a := load(graph[now].left);
        b := load(graph[now].right);
        r := vacate(now + 1);
        emit(graph[now].op, r, a, b);
        holder[r] := now
      end;
      for v := 'x' to 'z' do
        if (v in results) and (current[v] = now) then emit(store, load(now), ord(v), 0)
    end
end;

procedure list;
var i: integer;
begin
  for i := 1 to length do
    with code[i] do begin
      case op of
        literal: write('r', target:1, '=', a:1);
        fetch: write('r', target:1, '=', chr(a));
        plus: write('r', target:1, '=r', a:1, '+r', b:1);
        minus: write('r', target:1, '=r', a:1, '-r', b:1);
        times: write('r', target:1, '=r', a:1, '*r', b:1);
        store: write(chr(a), '=r', target:1);
        spill: write('t', a:1, '=r', target:1);
        reload: write('r', target:1, '=t', a:1)
      end;
      if (i mod 10 = 0) or (i = length) then writeln else write(' ')
    end
end;

procedure execute(var memory: storage);
var i: integer; bank: array [register] of integer; temporary: array [node] of integer;
begin
  for i := 1 to length do
    with code[i] do
      case op of
        literal: bank[target] := a;
        fetch: bank[target] := memory[chr(a)];
        plus, minus, times: bank[target] := apply(op, bank[a], bank[b]);
        store: memory[chr(a)] := bank[target];
        spill: temporary[a] := bank[target];
        reload: bank[target] := temporary[a]
      end
end;

function valueof(n: node; var memory: storage): integer;
begin
  with graph[n] do
    if op = literal then valueof := left
    else if op = fetch then valueof := memory[chr(left)]
    else valueof := apply(op, valueof(left, memory), valueof(right, memory))
end;

{ A block reads the variables a to w, and its results are x, y and z. }
procedure compile(first, second, third: line; lists: boolean);
var i: integer; v: variable; memory: storage;
begin
  nodes := 0;
  length := 0;
  shared := 0;
  folded := 0;
  spills := 0;
  for i := 0 to buckets do bucket[i] := 0;
  for v := 'a' to 'z' do begin
    current[v] := 0;
    memory[v] := (ord(v) - ord('a')) mod 5 + 2
  end;
  parse(first);
  parse(second);
  parse(third);
  results := [];
  for v := 'x' to 'z' do
    if current[v] <> 0 then results := results + [v];
  generate;
  if lists then list;
  execute(memory);
  write(shared:1, ' shared, ', folded:1, ' folded, ', spills:1, ' spilled, ', length:1, ' emitted:');
  for v := 'x' to 'z' do
    if v in results then begin
      write(' ', v, '=', memory[v]:1);
      if memory[v] <> valueof(current[v], memory) then write(' WRONG')
    end;
  writeln
end;

begin
  graph[0].op := literal;
  graph[0].left := 0;
  graph[0].right := 0;
  compile('t = (a + b) * (4 - 3); u = (b + a) * 2;         ',
          'w = t * u * c; k = 3 * (c * 4) + (d - d) * e;   ',
          'x = t * u + k; y = 1 + (k + 2) + 3 - u;         ', true);
  compile('p = a*e - b*d; q = b*f - c*e; r = c*d - a*f;    ',
          'x = p*i + q*g + r*h; y = p*p + q*q + r*r;       ',
          'z = (e*a - d*b) * (x + 0) - y * 1;              ', false);
  compile('s = a + b; t = a - b; u = c + d; v = c - d;     ',
          'm = s*u - t*v; n = s*v + t*u; o = m*n*n;        ',
          'x = m + n + s; y = m - n + t; z = u*v + 2*3*e;  ', false);
  compile('h = ((a*3 + 5)*a + 7)*a + 2*(4 + 5);            ',
          'g = (3*a*3 + 2*5)*a + 7; k = (5 + 3*a)*a;       ',
          'x = h - g*b; y = k*k - h; z = 6*7;              ', false)
end.

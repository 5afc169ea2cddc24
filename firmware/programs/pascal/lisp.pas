{ An interpreter: a small Lisp with closures, which reads, evaluates and prints. Its cells are few,
  so that the mark-and-sweep collector has work to do. }
program lisp(output);
const
  cells = 320;
  symbols = 48;
  deepest = 200;
  namelength = 6;
  width = 56;
  empty = 0;  { the cell that stands for the empty list, and for false }
type
  ref = 0..cells;
  kind = (unused, number, symbol, pair, closure, primitive);
  operation = (opadd, opsub, opmul, opless, opequal, opcons, opcar, opcdr, opnull);
  name = packed array [1..namelength] of char;
  line = packed array [1..width] of char;
var
  heap: array [ref] of record
    ismarked: boolean;
    case tag: kind of
      unused: (next: ref);
      number: (value: integer);
      symbol: (index: 1..symbols);
      pair, closure: (head, tail: ref);  { a closure's are its lambda and its environment }
      primitive: (code: operation)
  end;
  table: array [1..symbols] of record spelling: name; cell, global: ref end;
  roots: array [1..deepest] of ref;  { what the interpreter holds while it allocates }
  free, quoteword, ifword, lambdaword, defineword, truth: ref;
  known, held, collections, evaluations: integer;

procedure hold(r: ref);
begin
  held := held + 1;
  roots[held] := r
end;

procedure mark(r: ref);
begin
  while not heap[r].ismarked do
    with heap[r] do begin
      ismarked := true;
      if tag in [pair, closure] then begin
        mark(head);
        r := tail
      end
    end
end;

procedure sweep;
var r: ref;
begin
  free := empty;
  for r := cells downto 1 do
    with heap[r] do
      if ismarked then ismarked := false
      else begin
        tag := unused;
        next := free;
        free := r
      end
end;

procedure collect;
var i: integer;
begin
  collections := collections + 1;
  for i := 1 to known do begin
    mark(table[i].cell);
    mark(table[i].global)
  end;
  for i := 1 to held do mark(roots[i]);
  sweep
end;

{ The two cells that are to be kept survive a collection. }
function allocate(tag: kind; keep, keeptoo: ref): ref;
var r: ref;
begin
  if free = empty then begin
    mark(keep);
    mark(keeptoo);
    collect
  end;
  r := free;
  free := heap[r].next;
  heap[r].tag := tag;
  allocate := r
end;

function join(tag: kind; head, tail: ref): ref;
var r: ref;
begin
  r := allocate(tag, head, tail);
  heap[r].head := head;
  heap[r].tail := tail;
  join := r
end;

function newnumber(value: integer): ref;
var r: ref;
begin
  r := allocate(number, empty, empty);
  heap[r].value := value;
  newnumber := r
end;

function car(r: ref): ref;
begin
  car := heap[r].head
end;

function cdr(r: ref): ref;
begin
  cdr := heap[r].tail
end;

function second(r: ref): ref;
begin
  second := car(cdr(r))
end;

function intern(spelling: name): ref;
var i: integer; r: ref;
begin
  table[known + 1].spelling := spelling;
  i := 1;
  while table[i].spelling <> spelling do i := i + 1;
  if i > known then begin
    r := allocate(symbol, empty, empty);
    heap[r].index := i;
    table[i].cell := r;
    table[i].global := empty;
    known := i
  end;
  intern := table[i].cell
end;

procedure setglobal(variable, value: ref);
begin
  table[heap[variable].index].global := value
end;

function parse(first, rest: line): ref;
var position: integer; ch: char;

  procedure advance;
  begin
    position := position + 1;
    if position <= width then ch := first[position]
    else if position <= 2 * width then ch := rest[position - width]
    else ch := ')'
  end;

  function atom: ref;
  var spelling: name; length, value: integer;
  begin
    if ch in ['0'..'9'] then begin
      value := 0;
      repeat
        value := value * 10 + ord(ch) - ord('0');
        advance
      until not (ch in ['0'..'9']);
      atom := newnumber(value)
    end
    else begin
      spelling := '      ';
      length := 0;
      repeat
        length := length + 1;
        spelling[length] := ch;
        advance
      until ch in [' ', '(', ')'];
      atom := intern(spelling)
    end
  end;

  function expression: ref; forward;

  { The list grows behind a cell that is dropped at the end. }
  function items: ref;
  var last, added: ref;
  begin
    last := join(pair, empty, empty);
    hold(last);
    while ch <> ')' do
      if ch = ' ' then advance
      else begin
        added := join(pair, expression, empty);
        heap[last].tail := added;
        last := added
      end;
    advance;
    items := cdr(roots[held]);
    held := held - 1
  end;

  function expression;
  begin
    if ch = '(' then begin
      advance;
      expression := items
    end
    else expression := atom
  end;

begin
  position := 0;
  advance;
  parse := expression
end;

procedure print(r: ref);
var i: integer;
begin
  if r = empty then write('()')
  else
    case heap[r].tag of
      number: write(heap[r].value:1);
      symbol:
        with table[heap[r].index] do
          for i := 1 to namelength do
            if spelling[i] <> ' ' then write(spelling[i]);
      closure, primitive: write('<function>');
      pair: begin
        write('(');
        repeat
          print(car(r));
          r := cdr(r);
          if r <> empty then write(' ')
        until r = empty;
        write(')')
      end
    end
end;

{ An environment is a list of pairs, each a variable and its value. }
function lookup(variable, environment: ref): ref;
var isfound: boolean;
begin
  isfound := false;
  while (environment <> empty) and not isfound do
    if car(car(environment)) = variable then isfound := true
    else environment := cdr(environment);
  if isfound then lookup := cdr(car(environment))
  else lookup := table[heap[variable].index].global
end;

function compute(code: operation; a, b: ref): ref;

  function answer(isso: boolean): ref;
  begin
    if isso then answer := truth else answer := empty
  end;

begin
  case code of
    opadd: compute := newnumber(heap[a].value + heap[b].value);
    opsub: compute := newnumber(heap[a].value - heap[b].value);
    opmul: compute := newnumber(heap[a].value * heap[b].value);
    opless: compute := answer(heap[a].value < heap[b].value);
    opequal: compute := answer(heap[a].value = heap[b].value);
    opcons: compute := join(pair, a, b);
    opcar: compute := car(a);
    opcdr: compute := cdr(a);
    opnull: compute := answer(a = empty)
  end
end;

function eval(form, environment: ref): ref;
var callee, keyword: ref;

  function callprimitive(arguments: ref): ref;
  var a, b: ref;
  begin
    a := eval(car(arguments), environment);
    hold(a);
    if cdr(arguments) = empty then b := empty else b := eval(second(arguments), environment);
    held := held - 1;
    callprimitive := compute(heap[callee].code, a, b)
  end;

  function callclosure(arguments: ref): ref;
  var parameters, binding: ref;
  begin
    hold(callee);
    hold(cdr(callee));
    parameters := car(car(callee));
    while parameters <> empty do begin
      binding := join(pair, car(parameters), eval(car(arguments), environment));
      roots[held] := join(pair, binding, roots[held]);
      parameters := cdr(parameters);
      arguments := cdr(arguments)
    end;
    callclosure := eval(second(car(callee)), roots[held]);
    held := held - 2
  end;

begin
  evaluations := evaluations + 1;
  if heap[form].tag = symbol then eval := lookup(form, environment)
  else if heap[form].tag <> pair then eval := form
  else begin
    keyword := car(form);
    form := cdr(form);
    if keyword = quoteword then eval := car(form)
    else if keyword = lambdaword then eval := join(closure, form, environment)
    else if keyword = ifword then
      if eval(car(form), environment) <> empty then eval := eval(second(form), environment)
      else eval := eval(second(cdr(form)), environment)
    else if keyword = defineword then begin
      setglobal(car(form), eval(second(form), environment));
      eval := car(form)
    end
    else begin
      callee := eval(keyword, environment);
      if heap[callee].tag = primitive then eval := callprimitive(form)
      else eval := callclosure(form)
    end
  end
end;

procedure run(first, rest: line);
var form, value: ref;
begin
  form := parse(first, rest);
  hold(form);
  value := eval(form, empty);
  held := held - 1;
  if car(form) <> defineword then begin
    print(value);
    writeln
  end
end;

procedure start;
var r: ref;

  procedure provide(spelling: name; code: operation);
  var variable, cell: ref;
  begin
    variable := intern(spelling);
    cell := allocate(primitive, empty, empty);
    heap[cell].code := code;
    setglobal(variable, cell)
  end;

begin
  known := 0;
  held := 0;
  collections := 0;
  evaluations := 0;
  for r := 1 to cells do heap[r].ismarked := false;
  heap[empty].ismarked := true;
  heap[empty].tag := unused;
  sweep;
  quoteword := intern('quote ');
  ifword := intern('if    ');
  lambdaword := intern('lambda');
  defineword := intern('define');
  truth := intern('t     ');
  provide('+     ', opadd);
  provide('-     ', opsub);
  provide('*     ', opmul);
  provide('<     ', opless);
  provide('=     ', opequal);
  provide('cons  ', opcons);
  provide('car   ', opcar);
  provide('cdr   ', opcdr);
  provide('null  ', opnull)
end;

begin
  start;
  run('(define fib (lambda (n)                                 ',
      '  (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2))))))      ');
  run('(define map (lambda (f l)                               ',
      '  (if (null l) l (cons (f (car l)) (map f (cdr l))))))  ');
  run('(define put (lambda (n l) (if (if l (< (car l) n) l)    ',
      '  (cons (car l) (put n (cdr l))) (cons n l))))          ');
  run('(define sort (lambda (l)                                ',
      '  (if l (put (car l) (sort (cdr l))) l)))               ');
  run('(define times (lambda (n)                               ',
      '  (lambda (l) (* n l))))                                ');
  run('(map fib                                                ',
      '  (quote (1 2 3 4 5 6)))                                ');
  run('(sort (map (times 7)                                    ',
      '  (quote (31 4 15 9 26 5 35 8))))                       ');
  run('(cons (= (fib 5) 5)                                     ',
      '  (quote (is (the answer))))                            ');
  writeln(evaluations:1, ' evaluations, ', collections:1, ' collections')
end.

{ Var parameters, and an inner procedure that reaches its parent's array. }
program quicksort(output);
const count = 500;
type list = array [1..count] of integer;
var
  numbers: list;
  i, seed, misplaced: integer;

procedure exchange(var a, b: integer);
var kept: integer;
begin
  kept := a;
  a := b;
  b := kept
end;

procedure sort(var items: list);
  procedure part(low, high: integer);
  var i, j, pivot: integer;
  begin
    i := low;
    j := high;
    pivot := items[(low + high) div 2];
    repeat
      while items[i] < pivot do i := i + 1;
      while items[j] > pivot do j := j - 1;
      if i <= j then begin
        exchange(items[i], items[j]);
        i := i + 1;
        j := j - 1
      end
    until i > j;
    if low < j then part(low, j);
    if i < high then part(i, high)
  end;
begin
  part(1, count)
end;

begin
  seed := 1;
  for i := 1 to count do begin
    seed := (seed * 13 + 7) mod 2048;
    numbers[i] := seed
  end;
  sort(numbers);
  misplaced := 0;
  for i := 2 to count do
    if numbers[i - 1] > numbers[i] then misplaced := misplaced + 1;
  writeln('least ', numbers[1]:1, ', median ', numbers[count div 2]:1,
          ', greatest ', numbers[count]:1, ', misplaced ', misplaced:1)
end.

{ Takeuchi's function: three arguments, each the result of a call. }
program takeuchi(output);

function tak(x, y, z: integer): integer;
begin
  if y >= x then tak := z
  else tak := tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y))
end;

begin
  writeln('tak(14, 10, 4) = ', tak(14, 10, 4):1)
end.

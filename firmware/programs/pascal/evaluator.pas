{ Recursive descent: procedures four deep that share their parent's variables, and a goto out of
  them all on an error. }
program evaluator(output);
const width = 32;
type line = packed array [1..width] of char;
var round: integer;

procedure evaluate(source: line; shows: boolean);
label 9;
var
  position, value: integer;
  ch: char;
  isvalid: boolean;

  procedure advance;
  begin
    repeat
      position := position + 1;
      if position > width then ch := '.' else ch := source[position]
    until ch <> ' '
  end;

  function expression: integer;
  var sum: integer;

    function term: integer;
    var product: integer; symbol: char;

      function factor: integer;
      var number: integer;
      begin
        if ch = '(' then begin
          advance;
          factor := expression;
          if ch <> ')' then goto 9;
          advance
        end
        else if ch in ['0'..'9'] then begin
          number := 0;
          repeat
            number := number * 10 + (ord(ch) - ord('0'));
            advance
          until not (ch in ['0'..'9']);
          factor := number
        end
        else goto 9
      end;

    begin
      product := factor;
      while ch in ['*', '/'] do begin
        symbol := ch;
        advance;
        case symbol of
          '*': product := product * factor;
          '/': product := product div factor
        end
      end;
      term := product
    end;

  begin
    sum := term;
    while ch in ['+', '-'] do
      if ch = '+' then begin advance; sum := sum + term end
      else begin advance; sum := sum - term end;
    expression := sum
  end;

begin
  isvalid := false;
  position := 0;
  advance;
  value := expression;
  isvalid := ch = '.';
9:
  if shows then
    if isvalid then writeln(source, ' = ', value:1)
    else writeln(source, ' has an error at ', position:1)
end;

begin
  for round := 20 downto 1 do begin
    evaluate('1 + 2 * 3 - 4                   ', round = 1);
    evaluate('((((7 - 2) * 3) + 1) * (9 - 5)) ', round = 1);
    evaluate('1000 / (3 + 4) - 12 * (5 + 6*7) ', round = 1);
    evaluate('2 * (3 + (4 * (5 + )))          ', round = 1)
  end
end.

{ The console is a stream of characters, so what would change a screen does nothing. }

const
  black = 0; blue = 1; green = 2; cyan = 3; red = 4; magenta = 5; brown = 6; lightgray = 7;
  darkgray = 8; lightblue = 9; lightgreen = 10; lightcyan = 11; lightred = 12; lightmagenta = 13;
  yellow = 14; white = 15; blink = 128;

var
  textattr: byte;

procedure clrscr; begin end;
procedure clreol; begin end;
procedure delline; begin end;
procedure insline; begin end;
procedure highvideo; begin end;
procedure lowvideo; begin end;
procedure normvideo; begin end;
procedure cursoron; begin end;
procedure cursoroff; begin end;
procedure nosound; begin end;
procedure sound(const hertz: int64); begin end;
procedure delay(const milliseconds: int64); begin end;
procedure textcolor(colour: integer); begin end;
procedure textbackground(colour: integer); begin end;
procedure gotoxy(x, y: integer); begin end;
procedure window(left, top, right, bottom: integer); begin end;

{ A program that waits for a key goes on at once. }
function keypressed: boolean;
begin
  keypressed := true
end;

{ The end of a line, or of the input, is the Enter key. }
function readkey: char;
begin
  if fileeoln then readkey := #13 else readkey := ahead;
  fileget
end;

{ Where the characters of text.pas go to and come from, in a program that has more than the console:
  files, which are chains of chunks on the heap, and Turbo's strings. }

{$define streams}

type
  readerstate = record ahead: char; flags: integer end;

{$ifdef callsim_files}
const
  chunkbytes = 64;

type
  chunk = ^chunkrecord;
  chunkrecord = record next: chunk; bytes: packed array [0..chunkbytes - 1] of char end;
  filerecord = record
    mode: (unused, reading, writing);
    first, latest: chunk;
    position, size: integer;
    buffer: char;          { of a text that is being written }
    reader: readerstate;   { of a text that is being read }
    isloaded: boolean      { whether the buffer of any other file holds the next component }
  end;

var
  consoleinput, consoleoutput: filerecord;
  source, sink: ^filerecord;

procedure putbyte(var f: filerecord; c: char);
var added: chunk;
begin
  if f.size mod chunkbytes = 0 then begin
    added := allocate(1 + chunkbytes div wordbytes);
    added^.next := nil;
    if f.first = nil then f.first := added else f.latest^.next := added;
    f.latest := added
  end;
  f.latest^.bytes[f.size mod chunkbytes] := c;
  f.size := f.size + 1
end;

{ -1 at the end. }
function getbyte(var f: filerecord): integer;
begin
  if f.position = f.size then exit(-1);
  if f.position = 0 then f.latest := f.first
  else if f.position mod chunkbytes = 0 then f.latest := f.latest^.next;
  getbyte := ord(f.latest^.bytes[f.position mod chunkbytes]);
  f.position := f.position + 1
end;
{$endif}

{$ifdef turbo}
var
  sourcestring, sinkstring: ^string;
  sourceat: integer;
{$endif}

procedure putcharacter(c: char);
begin
{$ifdef turbo}
  if sinkstring <> nil then begin
    if length(sinkstring^) = 255 then fail(longstring);
    inc(sinkstring^[0]);
    sinkstring^[length(sinkstring^)] := c;
    exit
  end;
{$endif}
{$ifdef callsim_files}
  if sink <> nil then putbyte(sink^, c) else
{$endif}
  putconsole(c)
end;

function getcharacter: integer;
begin
{$ifdef turbo}
  if sourcestring <> nil then begin
    sourceat := sourceat + 1;
    if sourceat > length(sourcestring^) then exit(-1);
    exit(ord(sourcestring^[sourceat]))
  end;
{$endif}
{$ifdef callsim_files}
  if source <> nil then exit(getbyte(source^));
{$endif}
  getcharacter := getconsole
end;

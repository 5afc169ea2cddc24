// The codes on the register stack's ports; see docs/regstack-ports.md.
package regstack_pkg;

  localparam logic [3:0] OpPop = 4'd1;
  localparam logic [3:0] OpPush = 4'd2;
  localparam logic [3:0] OpWrite = 4'd3;
  localparam logic [3:0] OpCall = 4'd4;
  localparam logic [3:0] OpRet = 4'd5;
  localparam logic [3:0] OpUnwind = 4'd6;
  localparam logic [3:0] OpFlush = 4'd7;
  localparam logic [3:0] OpAdopt = 4'd8;

  localparam logic [2:0] Accepted = 3'd0;
  localparam logic [2:0] BadRegister = 3'd1;
  localparam logic [2:0] Underflow = 3'd2;
  localparam logic [2:0] Overflow = 3'd3;
  localparam logic [2:0] NeedTooLarge = 3'd4;
  localparam logic [2:0] AreaExhausted = 3'd5;
  localparam logic [2:0] EngineBusy = 3'd6;

  localparam logic [1:0] Idle = 2'd0;
  localparam logic [1:0] Spill = 2'd1;
  localparam logic [1:0] Fill = 2'd2;

  // Any other policy code is lazy.
  localparam logic [1:0] Block = 2'd1;
  localparam logic [1:0] Background = 2'd2;

endpackage

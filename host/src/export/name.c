// An export's name becomes that of files, Verilog modules, C functions and macros.
#include <string.h>

#include "export/export.h"
#include "support/error.h"

#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"
#define LETTERS LOWER_CASE "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

// The keywords of Verilog and SystemVerilog, and the prefixes of dendra's own names.
static const char taken_names[] =
    " accept_on alias always always_comb always_ff always_latch and answer assert assign assume"
    " automatic before begin bind bins binsof bit break buf bufif0 bufif1 byte case casex casez"
    " cell chandle checker class clocking cmos config const constraint context continue cover"
    " covergroup coverpoint cross deassign default defparam dendra design disable dist do edge else"
    " end endcase endchecker endclass endclocking endconfig endfunction endgenerate endgroup"
    " endinterface endmodule endpackage endprimitive endprogram endproperty endsequence endspecify"
    " endtable endtask enum event eventually expect export extends extern final first_match for"
    " force foreach forever fork forkjoin function generate genvar global highz0 highz1 if iff"
    " ifnone ignore_bins illegal_bins implements implies import incdir include initial inout input"
    " inside instance int integer interconnect interface intersect join join_any join_none large"
    " let liblist library local localparam logic longint macromodule matches medium modport module"
    " nand negedge nettype new nexttime nmos nor noshowcancelled not notif0 notif1 null or output"
    " package packed parameter pmos posedge primitive priority program property protected pull0"
    " pull1 pulldown pullup pulsestyle_ondetect pulsestyle_onevent pure rand randc randcase"
    " randsequence rcmos real realtime ref reg reject_on release repeat restrict return rnmos rpmos"
    " rtran rtranif0 rtranif1 s_always s_eventually s_nexttime s_until s_until_with scalared"
    " sequence shortint shortreal showcancelled signed small soft solve specify specparam static"
    " string strong strong0 strong1 struct super supply0 supply1 sync_accept_on sync_reject_on"
    " table tagged task this throughout time timeprecision timeunit tran tranif0 tranif1 tri tri0"
    " tri1 triand trior trireg type typedef union unique unique0 unsigned until until_with untyped"
    " use uwire var vectored virtual void wait wait_order wand weak weak0 weak1 while wildcard wire"
    " with within wor xnor xor ";

dendra_status export_take_name(export_job *job, dendra_error *err) {
  if (!job->options.name) job->options.name = "dendra_model";
  const char *name = job->options.name;
  size_t length = strlen(name);
  if (!strspn(name, LETTERS) || strspn(name, LETTERS "0123456789_") != length ||
      length > EXPORT_NAME_MAX)
    return fail(err, DENDRA_EINVAL,
                "the name \"%s\" must start with a letter, and have at most %d letters, digits "
                "and underscores",
                name, EXPORT_NAME_MAX);
  char word[EXPORT_NAME_MAX + sizeof "  "];
  snprintf(word, sizeof word, " %s ", name);
  if (strstr(taken_names, word))
    return fail(err, DENDRA_EINVAL, "the name \"%s\" is taken by Verilog or by dendra", name);
  for (size_t i = 0; i < length; i++)
    job->macro_name[i] = (char)(strchr(LOWER_CASE, name[i]) ? name[i] - 'a' + 'A' : name[i]);
  return DENDRA_OK;
}

# The link's proofs: the credit count in each direction, and the handshake towards the line.

PROOFS += request-credit reply-credit reply-stream

request-credit.FILE := rtl/link/dendra_link_buffer.v
request-credit.PARAMETERS := BUFFER_BITS=3
request-credit.BUG := s/ else if (body_i && full) fits_q <= 1.b0;//

reply-credit.FILE := rtl/link/dendra_link_sender.v
reply-credit.PARAMETERS := LINGER=4
reply-credit.BUG := s/phase_q == ANSWER && credit_q && /phase_q == ANSWER \&\& /

reply-stream.FILE := rtl/link/dendra_link_framer.v
reply-stream.BUG := s/if (move) begin/if (in_valid_i) begin/

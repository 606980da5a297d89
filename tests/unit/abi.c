#include <criterion/criterion.h>

#include "dendra.h"

// Programs that are linked to libdendra.so.1 rely on these. A new field takes the place of reserved
// words; any other change needs a new soname.
Test(abi, structs_keep_their_sizes) {
  if (sizeof(void *) != 8) cr_skip_test("the sizes are those of 64-bit machines");
  cr_expect_eq(sizeof(dendra_table_options), 248);
  cr_expect_eq(sizeof(dendra_train_options), 272);
  cr_expect_eq(sizeof(dendra_learner_options), 176);
  cr_expect_eq(sizeof(dendra_device_options), 176);
  cr_expect_eq(sizeof(dendra_export_options), 224);
  cr_expect_eq(sizeof(dendra_model_info), 272);
  cr_expect_eq(sizeof(dendra_batch), 208);
  cr_expect_eq(sizeof(dendra_rows), 48);
  cr_expect_eq(sizeof(dendra_answer), 8);
  cr_expect_eq(sizeof(dendra_dendrite), 32);
  cr_expect_eq(sizeof(dendra_neuron), 40);
}

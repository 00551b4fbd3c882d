/* format_test.c: the reader and the writer of satellites. With --store it writes this version's stored file. */
#include "sample.h"

#include "manifest/reader.h"
#include "manifest/writer.h"
#include "support/files.h"

#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

static const char image[MANIFEST_ALIGNMENT] = "a fat binary";
static Arena arena;

static Text satellite_of(HybManifest manifest) {
  return manifest_write_satellite(&arena, manifest, image, sizeof image);
}

static Text sample(void) {
  return satellite_of(sample_manifest(HYB_MANIFEST_VERSION));
}

static const char *stored_name(int version) {
  return text_format(&arena, "version-%d.satellite", version);
}

static ManifestHeader *header_of(Text file) {
  return (ManifestHeader *)(void *)(file.bytes + sizeof image);
}

static ManifestTable *root_of(Text file) {
  return (ManifestTable *)(void *)(header_of(file) + 1);
}

static Text with_right_checksum(Text file) {
  manifest_seal(file.bytes, file.length);
  return file;
}

static HybManifest accepted(const void *bytes, size_t size) {
  static DecodedManifest decoded;
  manifest_release(&decoded);
  const char *problem = manifest_read(bytes, size, &decoded);
  if (problem) fail_msg("%s", problem);
  return decoded.manifest;
}

static void assert_refused(Text file, const char *cause) {
  DecodedManifest decoded;
  const char *problem = manifest_read(file.bytes, file.length, &decoded);
  if (!problem || !strstr(problem, cause)) fail_msg("wanted '%s', but got '%s'", cause, problem ? problem : "success");
}

TEST(reads_what_was_written) {
  Text file = sample();
  HybManifest manifest = accepted(file.bytes, file.length);
  assert_int_equal(manifest.image.size, sizeof image);
  assert_string_equal(manifest.positions[1].file, "Größe.cs");
  assert_string_equal(manifest.types[0].name, "");
  assert_null(manifest.exceptions[1].message);
  assert_string_equal(manifest.static_members[1], "Holder::Step");
  assert_int_equal(manifest.entry_points[0].method.type_arguments[1], 3);
  assert_int_equal(manifest.entry_points[0].accesses.items[0].conditions[11], 7);
  assert_true(manifest.definitions[1].fingerprint == UINT64_MAX);
}

/* It fails once a field has moved or gone. Never write a stored file again. */
TEST(reads_the_stored_file_of_every_version) {
  for (int version = HYB_OLDEST_MANIFEST_VERSION; version <= HYB_MANIFEST_VERSION; version++) {
    MappedFile stored;
    assert_true(system_map_file(stored_name(version), &stored));
    Text found = satellite_of(accepted(stored.bytes, stored.size)), wanted = satellite_of(sample_manifest(version));
    assert_int_equal(found.length, wanted.length);
    assert_memory_equal(found.bytes, wanted.bytes, wanted.length);
    system_unmap_file(stored);
  }
}

TEST(gives_zeros_for_the_fields_that_a_file_lacks) {
  Text file = sample();
  root_of(file)->row_size = sizeof(ManifestOffset);
  HybManifest manifest = accepted(with_right_checksum(file).bytes, file.length);
  assert_string_equal(manifest.flavor, "CUDA");
  assert_string_equal(manifest.architectures, "");
  assert_int_equal(manifest.entry_point_count, 0);
  assert_int_equal(manifest.trace.last_id, 0);
}

TEST(refuses_other_versions) {
  Text file = sample();
  header_of(file)->version = HYB_MANIFEST_VERSION + 1;
  assert_refused(with_right_checksum(file), "newer");
  header_of(file)->version = HYB_OLDEST_MANIFEST_VERSION - 1;
  assert_refused(with_right_checksum(file), "too old");
}

TEST(refuses_every_shorter_length) {
  for (Text file = sample(); file.length-- > 0;) assert_refused(file, "ends too soon");
}

TEST(refuses_every_changed_bit) {
  Text file = sample();
  for (size_t bit = 0; bit < 8 * file.length; bit++) {
    ((uint8_t *)file.bytes)[bit / 8] ^= 1U << bit % 8;
    assert_refused(file, "copy it again");
    ((uint8_t *)file.bytes)[bit / 8] ^= 1U << bit % 8;
  }
}

TEST(refuses_what_leads_out_of_bounds) {
  HybManifest manifest = sample_manifest(HYB_MANIFEST_VERSION);
  manifest.type_count--;
  assert_refused(satellite_of(manifest), "malformed");
  manifest.type_count++;
  manifest.exceptions = (const HybException[]){{.type = -1}, {0}};
  assert_refused(satellite_of(manifest), "malformed");

  Text file = sample();
  root_of(file)->row_count = UINT32_MAX;
  assert_refused(with_right_checksum(file), "malformed");
  file = sample();
  *(ManifestOffset *)(root_of(file) + 1) = header_of(file)->size;
  assert_refused(with_right_checksum(file), "malformed");
  file = sample();
  file.bytes[file.length - 1] = 'x';
  assert_refused(with_right_checksum(file), "malformed");
}

int main(int count, char **arguments) {
  if (count > 1 && text_equal(arguments[1], "--store")) {
    const char *name = stored_name(HYB_MANIFEST_VERSION);
    Text file = sample();
    return !system_file_exists(name) && !system_update_file(&arena, name, file.bytes, file.length);
  }
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(reads_what_was_written),
      cmocka_unit_test(reads_the_stored_file_of_every_version),
      cmocka_unit_test(gives_zeros_for_the_fields_that_a_file_lacks),
      cmocka_unit_test(refuses_other_versions),
      cmocka_unit_test(refuses_every_shorter_length),
      cmocka_unit_test(refuses_every_changed_bit),
      cmocka_unit_test(refuses_what_leads_out_of_bounds),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

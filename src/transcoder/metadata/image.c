#include "metadata/image.h"

enum {
  DOS_MAGIC = 0x5A4D,
  PE_MAGIC = 0x4550,
  PE_OFFSET = 0x3C,
  WIDE_HEADER_MAGIC = 0x20B,
  SECTION_SIZE = 40,
  DIRECTORY_ENTRY_SIZE = 8,
  RESOURCE_DIRECTORY = 2,
  DEBUG_DIRECTORY = 6,
  DEBUG_ENTRY_SIZE = 28,
  DEBUG_CODE_VIEW = 2,
  DEBUG_EMBEDDED_PDB = 17,
  CLI_DIRECTORY = 14,
  CLI_RESOURCES_OFFSET = 24,
  CLI_ENTRY_POINT_OFFSET = 20,
};

typedef struct {
  uint32_t address;
  Cursor bytes;
} Section;

static Section read_section(const Image *image, Cursor *sections) {
  Cursor header = cursor_after(cursor_take(sections, SECTION_SIZE), 12);
  uint32_t address = cursor_32(&header), size = cursor_32(&header);
  Cursor rest = cursor_after(cursor_over(&image->file), cursor_32(&header));
  return (Section){address, cursor_take(&rest, size)};
}

Cursor image_at(const Image *image, uint32_t address) {
  for (Cursor sections = image->sections; cursor_left(&sections);) {
    Section section = read_section(image, &sections);
    if (address >= section.address && address - section.address < cursor_left(&section.bytes))
      return cursor_after(section.bytes, address - section.address);
  }
  cursor_fail(&image->sections, "an address is in no section");
}

/* Follows the pair of address and size at the cursor. */
static Cursor read_directory(const Image *image, Cursor entry) {
  uint32_t address = cursor_32(&entry), size = cursor_32(&entry);
  Cursor contents = size ? image_at(image, address) : entry;
  return cursor_take(&contents, size);
}

static Cursor data_directory(const Image *image, size_t index) {
  return read_directory(image, cursor_after(image->directories, index * DIRECTORY_ENTRY_SIZE));
}

Cursor image_native_resources(const Image *image) {
  return data_directory(image, RESOURCE_DIRECTORY);
}

Cursor image_managed_resources(const Image *image) {
  return read_directory(image, cursor_after(data_directory(image, CLI_DIRECTORY), CLI_RESOURCES_OFFSET));
}

static void find_pdb(Image *image, Cursor entries) {
  while (cursor_left(&entries) >= DEBUG_ENTRY_SIZE) {
    Cursor entry = cursor_after(cursor_take(&entries, DEBUG_ENTRY_SIZE), 12);
    uint32_t type = cursor_32(&entry), size = cursor_32(&entry);
    cursor_32(&entry); /* the data's address, beside their offset in the file */
    uint32_t offset = cursor_32(&entry);
    if (type == DEBUG_CODE_VIEW) {
      Cursor guid = cursor_after(cursor_over(&image->file), (size_t)offset + 4);
      image->pdb_guid = cursor_take(&guid, 16).at;
    } else if (type == DEBUG_EMBEDDED_PDB) {
      image->has_embedded_pdb = true;
      image->embedded_pdb_offset = offset;
      image->embedded_pdb_size = size;
    }
  }
}

void image_read(Image *image) {
  Cursor whole = cursor_over(&image->file), cursor = whole;
  if (cursor_left(&whole) < 2 || cursor_16(&cursor) != DOS_MAGIC) cursor_fail(&whole, "it is not a PE file");
  cursor = cursor_after(whole, PE_OFFSET);
  cursor = cursor_after(whole, cursor_32(&cursor));
  if (cursor_32(&cursor) != PE_MAGIC) cursor_fail(&cursor, "it is not a PE file");
  cursor_take(&cursor, 2);
  size_t section_count = cursor_16(&cursor);
  cursor_take(&cursor, 12);
  size_t header_size = cursor_16(&cursor);
  cursor_take(&cursor, 2);
  Cursor header = cursor_take(&cursor, header_size);
  image->sections = cursor_take(&cursor, section_count * SECTION_SIZE);
  /* .NET refuses a file that is cut short even in a section that we do not read. */
  for (Cursor sections = image->sections; cursor_left(&sections);) read_section(image, &sections);

  bool is_wide = cursor_16(&header) == WIDE_HEADER_MAGIC;
  image->directories = cursor_after(header, is_wide ? 110 : 94);
  Cursor cli = data_directory(image, CLI_DIRECTORY);
  if (!cursor_left(&cli)) cursor_fail(&cli, "it holds native code only");
  metadata_read(&image->metadata, read_directory(image, cursor_after(cli, 8)));
  cli = cursor_after(cli, CLI_ENTRY_POINT_OFFSET);
  image->is_executable = cursor_32(&cli) != 0;
  find_pdb(image, data_directory(image, DEBUG_DIRECTORY));
}

/* SPDX-License-Identifier: GPL-3.0-or-later */
/* type-layout.cc -- write the layout of a type as text.

   A member is one field, as in pahole.  But bases, anonymous members and those
   whose type has no name are opened.  So are the members of a library's types,
   so that the node of a container shows the program's own fields.  */

#include "gimple/source/type-layout.h"

#include "profile/format/layout.h"
#include "profile/support/bytes.h"

namespace
{

struct layout
{
  mp_buffer text;
  unsigned fields;
  /* Whether the last field is an array that may be longer than it says.  */
  bool flexible;
};

}

/* Beyond this, members stay closed.  */
static const unsigned most_opened_fields = 256;

bool
has_layout (tree type)
{
  return RECORD_OR_UNION_TYPE_P (type) && COMPLETE_TYPE_P (type)
         && tree_fits_uhwi_p (TYPE_SIZE_UNIT (type))
         && tree_to_uhwi (TYPE_SIZE_UNIT (type)) - 1 < MP_MAX_TYPE_BYTES;
}

/* Return the unqualified name of TYPE, or "".  */

static const char *
plain_name (tree type)
{
  tree name = TYPE_IDENTIFIER (type);
  return name && !IDENTIFIER_ANON_P (name) ? IDENTIFIER_POINTER (name) : "";
}

/* Return the name of TYPE in a field's declaration.  The caller frees it.  */

static char *
field_type_name (tree type)
{
  if (*plain_name (type))
    return xstrdup (plain_name (type));
  if (!POINTER_TYPE_P (type) && TREE_CODE (type) != ARRAY_TYPE)
    return xstrdup (FUNC_OR_METHOD_TYPE_P (type)      ? "function"
                    : TREE_CODE (type) == UNION_TYPE  ? "union"
                    : TREE_CODE (type) == RECORD_TYPE ? "struct"
                    : INTEGRAL_TYPE_P (type)          ? "integer"
                                                      : "other");
  char *inner = field_type_name (TREE_TYPE (type));
  return reconcat (inner, inner, POINTER_TYPE_P (type) ? " *" : "[]", NULL);
}

/* Return what a member of TYPE holds.  libstdc++ keeps an element in a buffer
   of bytes.  */

static tree
stored_type (tree type)
{
  type = TYPE_MAIN_VARIANT (type);
  if (strcmp (plain_name (type), "__aligned_membuf") != 0
      && strcmp (plain_name (type), "__aligned_buffer") != 0)
    return NULL_TREE;
  tree arguments = lang_hooks.get_innermost_generic_args (type);
  return arguments && TYPE_P (TREE_VEC_ELT (arguments, 0))
             ? TREE_VEC_ELT (arguments, 0)
             : NULL_TREE;
}

/* Add to RESULT the fields of TYPE, which is at the bit START, with names
   after PREFIX.  They are FIXED in their places or not.  */

static void
add_fields (layout *result, tree type, uint64_t start, const char *prefix,
            bool fixed)
{
  tree declaration = TYPE_STUB_DECL (TYPE_MAIN_VARIANT (type));
  bool in_library = declaration && DECL_IN_SYSTEM_HEADER (declaration);
  for (tree field = TYPE_FIELDS (type); field; field = DECL_CHAIN (field))
    {
      if (TREE_CODE (field) != FIELD_DECL
          || !tree_fits_uhwi_p (bit_position (field)))
        continue;
      uint64_t offset = start + tree_to_uhwi (bit_position (field));
      uint64_t bits = tree_fits_uhwi_p (DECL_SIZE (field))
                          ? tree_to_uhwi (DECL_SIZE (field))
                          : 0;
      tree stored = stored_type (TREE_TYPE (field));
      tree inner = stored                        ? stored
                   : DECL_BIT_FIELD_TYPE (field) ? DECL_BIT_FIELD_TYPE (field)
                                                 : TREE_TYPE (field);
      bool named = DECL_NAME (field) && !IDENTIFIER_ANON_P (DECL_NAME (field));
      const char *name = named ? IDENTIFIER_POINTER (DECL_NAME (field)) : "";
      bool is_array = TREE_CODE (inner) == ARRAY_TYPE;
      char *path = NULL;
      if (has_layout (inner)
          && (!named
              || ((in_library || !*plain_name (inner))
                  && result->fields < most_opened_fields)))
        {
          bool is_base = !named && DECL_ARTIFICIAL (field)
                         && *plain_name (inner)
                         && !DECL_IN_SYSTEM_HEADER (TYPE_NAME (inner));
          path = concat (prefix, is_base ? plain_name (inner) : name,
                         is_base ? "::"
                         : named ? "."
                                 : "",
                         NULL);
          add_fields (result, inner, offset, path, !named);
        }
      else if (named && (bits || is_array))
        {
          char *type_name = field_type_name (inner);
          bool movable
              = !fixed && !in_library && TREE_CODE (type) == RECORD_TYPE;
          path = xasprintf (
              "\t" HOST_WIDE_INT_PRINT_UNSIGNED
              "," HOST_WIDE_INT_PRINT_UNSIGNED ",%d,%s%s|%s",
              offset, bits,
              (movable ? MP_FIELD_MOVABLE : 0)
                  | (DECL_BIT_FIELD_TYPE (field) ? MP_FIELD_BITS : 0),
              prefix, name, type_name);
          mp_write_bytes (&result->text, path, strlen (path));
          result->fields++;
          result->flexible
              = is_array
                && (!bits
                    || tree_int_cst_equal (DECL_SIZE (field),
                                           TYPE_SIZE (TREE_TYPE (inner))));
          free (type_name);
        }
      free (path);
    }
}

char *
describe_layout (tree type, bool followed)
{
  layout result = {};
  tree main = TYPE_MAIN_VARIANT (type);
  add_fields (&result, main, 0, "", false);
  mp_write_string (&result.text, "");
  /* Only C++ has a declaration there, which prints with its keyword.  */
  bool declared = *plain_name (main) && DECL_P (TYPE_NAME (main));
  const char *keyword = declared || (!*plain_name (main) && *plain_name (type))
                            ? ""
                        : TREE_CODE (type) == UNION_TYPE ? "union "
                                                         : "struct ";
  char *text = xasprintf (
      HOST_WIDE_INT_PRINT_UNSIGNED ",%u,%d,%s%s%s",
      tree_to_uhwi (TYPE_SIZE_UNIT (main)), TYPE_ALIGN_UNIT (main),
      followed || result.flexible, keyword,
      declared ? lang_hooks.decl_printable_name (TYPE_NAME (main), 2)
      : *plain_name (main) ? plain_name (main)
      : *plain_name (type) ? plain_name (type)
                           : "<unnamed>",
      (const char *) result.text.at);
  MP_RELEASE (result.text);
  return text;
}

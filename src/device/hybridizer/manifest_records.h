/* manifest_records.h: the one description of the manifest. manifest.h makes C structs of it, and src/manifest/schema.c
 * the tables from which the writer, the reader and the C# structs follow. It has no include guard.
 *
 *   HYB_NUMBER, HYB_NUMBERS               an integer, or a fixed array of them
 *   HYB_ENUM                              an int32_t that holds values of that enum
 *   HYB_INDEX                             an int32_t below that count of HybManifest; an optional one may also be 0
 *   HYB_TEXT                              UTF-8; only an optional one may be null
 *   HYB_PART                              a record within this one
 *   HYB_RECORDS, HYB_INDEXES, HYB_TEXTS   a list: a count, and a pointer to the items
 *
 * Satellites are stored data. To add a field, put it last in its record, let zero or empty mean what older files meant,
 * and raise HYB_MANIFEST_VERSION. Never move or remove one, change a fixed length, or renumber an enum.
 * Nothing here is known by its metadata token, since a tool that rewrites an assembly renumbers them. */
/* clang-format off */

HYB_RECORD(HybField,
  HYB_TEXT(name)
  HYB_INDEX(declaring_type, type_count)
  HYB_INDEX(type, type_count)
  HYB_NUMBER(int32_t, offset)  /* in the struct, the object (header included) or the block of statics */
  HYB_NUMBER(int32_t, written) /* some kernel assigns it, or may */
)

HYB_RECORD(HybType,
  HYB_TEXT(name) /* assembly-qualified, as Type.GetType takes it */
  HYB_ENUM(HybTypeKind, kind)
  /* Of a value; for a class, of the object, or 0 if the host must treat the class as not listed. */
  HYB_NUMBER(int32_t, size)
  /* Of an array or reference. On a class: it is the box in which an array of type `element` travels as object or
   * interface; its HybArray is at offset 8. */
  HYB_INDEX(element, type_count)
  /* Of an array. On a struct: the length of an [InlineArray], which repeats its one field; else 0. */
  HYB_NUMBER(int32_t, rank)
  HYB_RECORDS(HybField, field_count, fields) /* of a class: those that kernels use, inherited ones included */
  HYB_ENUM(HybReturn, returns)
  /* 0, or that of an int64 in its objects, which the host sends as 0. In one that a kernel made it is the address of
   * the object that was cloned, plus flags about its finalizer. */
  HYB_NUMBER(int32_t, origin_offset)
  HYB_OPTIONAL_TEXT(holder)   /* of a singleton's property: written as `name` is, or null for the type itself */
  HYB_OPTIONAL_TEXT(property)
)

HYB_RECORD(HybMethod,
  HYB_OPTIONAL_TEXT(name) /* null for a method that only kernels have */
  HYB_TEXT(signature)     /* of its definition, as the transcoder's types/spelling.h writes it */
  HYB_INDEX(declaring_type, type_count)
  HYB_INDEXES(type_argument_count, type_arguments, type_count)
  HYB_INDEXES(source_count, sources, definition_count) /* what it was translated from */
  HYB_NUMBER(int32_t, chooses_override) /* a delegate target that only kernels make: a virtual call of the method */
)

HYB_RECORD(HybParameter,
  HYB_TEXT(name)
  HYB_INDEX(type, type_count)
  HYB_NUMBER(int32_t, offset) /* in the block of arguments */
  HYB_ENUM(HybAccess, access)
  HYB_RECORDS(HybField, path_count, path) /* of a capture: the fields that lead to it from the delegate's target */
)

HYB_RECORD(HybStaticUse,
  HYB_INDEX(field, static_count)
  HYB_ENUM(HybAccess, access)
)

HYB_RECORD(HybSizeStep,
  HYB_NUMBER(int32_t, operation) /* HybSizeOperation */
  HYB_NUMBER(int32_t, operand)
)

/* The loop of a flat kernel, where it always runs and its bounds follow from the launch. The steps leave `from` and
 * `to` on the stack, then those of the second range of a Parallel2D.For. They are the kernel's bounds if every value on
 * the way fits an int32; otherwise the bounds are unknown. */
HYB_RECORD(HybLoop,
  HYB_RECORDS(HybSizeStep, step_count, steps) /* none if the bounds are unknown */
  /* A thread does best with this many iterations; 0 if it should have many, as with private sums. */
  HYB_NUMBER(int32_t, width)
)

/* A line that may write what a parameter or a static reaches. If `root` starts with '*', it is instead a line that may
 * use a value from the host as an address: the parameter named after the '*', or else the `field` of the type
 * `element`, or without a field, any element of that type. These come last. */
HYB_RECORD(HybWrite,
  HYB_OPTIONAL_TEXT(root)        /* the name of the parameter or static field */
  HYB_OPTIONAL_TEXT(field)       /* the static or object's field that it assigns; null for elements and the like */
  HYB_INDEX(element, type_count) /* the type of the array elements that it assigns, if that is known */
  HYB_INDEX(position, position_count)
)

/* These three are explained in formulas.h. */
HYB_RECORD(HybFormula,
  HYB_NUMBER(int16_t, operation) /* HybFormulaOperation */
  HYB_NUMBER(int16_t, bits)      /* of its type; negative if that is signed */
  HYB_NUMBER(int32_t, left)
  HYB_NUMBER(int32_t, right)
)

HYB_RECORD(HybArrayAccess,
  HYB_NUMBER(int32_t, kind)      /* HybAccessKind */
  HYB_NUMBER(int32_t, parameter) /* which has HYB_ACCESS_LISTED */
  HYB_NUMBER(int32_t, place)     /* where the address of the array or span lies in it */
  HYB_NUMBER(int32_t, offset)    /* a formula: the bytes from that address on, with `displacement` */
  HYB_NUMBER(int32_t, displacement)
  HYB_NUMBER(int32_t, size)
  HYB_NUMBER(int32_t, order)     /* a write that must happen is complete before any read of a higher order starts */
  HYB_NUMBER(int32_t, condition_count)
  HYB_NUMBERS(int16_t, conditions, HYB_MOST_CONDITIONS) /* formulas, each of which holds where it is at least 0 */
)

HYB_RECORD(HybArrayAccesses,
  HYB_RECORDS(HybFormula, formula_count, formulas)
  HYB_RECORDS(HybArrayAccess, count, items)
)

HYB_RECORD(HybEntryPoint,
  HYB_TEXT(name)   /* for messages: Namespace.Type.Method */
  HYB_TEXT(symbol) /* the extern "C" kernel: see launch.h */
  HYB_PART(HybMethod, method)
  HYB_NUMBER(int32_t, mode)  /* HybMode */
  HYB_NUMBER(int32_t, needs) /* HybNeeds */
  HYB_NUMBER(int32_t, arguments_size)
  HYB_RECORDS(HybParameter, parameter_count, parameters) /* with `this` first, for an instance method */
  /* After the fields: each .methodN, which takes the host's address of delegate target N less N, and each .cctor of
   * constructors.h. */
  HYB_RECORDS(HybStaticUse, static_count, statics)
  /* None if it uses no shared memory, or the size does not follow from the launch. In flat mode, that of its bins. */
  HYB_RECORDS(HybSizeStep, shared_step_count, shared_steps)
  HYB_PART(HybLoop, loop)
  HYB_INDEX(position, position_count)
  HYB_RECORDS(HybWrite, write_count, writes)
  HYB_ENUM(HybTraits, traits)
  HYB_OPTIONAL_TEXT(given_name)                        /* as in [EntryPoint("Name")], or null */
  HYB_OPTIONAL_INDEX(block_variant, entry_point_count) /* what runs in its place after HYB_FAULT_NEEDS_BLOCKS */
  HYB_OPTIONAL_INDEX(join_position, position_count)    /* with HYB_NEEDS_JOINS, of the first such loop */
  /* What it may call through a delegate of the host's, which is not among its sources. */
  HYB_INDEXES(host_target_count, host_targets, delegate_target_count)
  HYB_TEXT(slots) /* the virtual methods and interfaces that it uses, as in HybDefinition.signature */
  HYB_PART(HybArrayAccesses, accesses)
  /* Not writes, and with no root: the volatile and atomic reads that may repeat. */
  HYB_RECORDS(HybWrite, poll_count, polls)
  /* What it may do with the host's data, each followed by a blank: the name of a field or static that it reads; = and
   * the name of one that it assigns; =[] if it stores numbers elsewhere, as in elements; =[*] if also references. */
  HYB_OPTIONAL_TEXT(uses)
  /* The method is launched by runner.For or runner.Run. The parameters are the loop's bounds, and then captures. */
  HYB_NUMBER(int32_t, is_inline)
  HYB_NUMBER(int32_t, has_result) /* the last parameter is a reference, through which the kernel stores it */
)

HYB_RECORD(HybPosition,
  HYB_TEXT(file) /* "" without a PDB */
  HYB_TEXT(method)
  HYB_NUMBER(int32_t, line)
  HYB_NUMBER(int32_t, column)
)

/* What a HYB_FAULT_THROW stands for. */
HYB_RECORD(HybException,
  HYB_INDEX(type, type_count)
  HYB_OPTIONAL_TEXT(message) /* null where it is not a literal */
  HYB_NUMBER(int32_t, result) /* its HResult, or 0 for that of its class */
  HYB_OPTIONAL_TEXT(field) /* of one of .NET's classes, such as _paramName, */
  HYB_OPTIONAL_TEXT(value) /* and the literal in it */
)

HYB_RECORD(HybAssembly,
  HYB_TEXT(name)
  HYB_TEXT(mvid) /* as Guid.ToString() writes it */
  HYB_TEXT(version)
  HYB_NUMBER(uint64_t, checksum)  /* of the file, since a rewrite keeps the MVID; 0 if that was not summed */
  /* Otherwise another build will do for the kernels whose definitions are the same in it. */
  HYB_NUMBER(int32_t, needs_same_build)
  HYB_NUMBER(int32_t, is_library) /* .NET's or ours, not the user's */
)

/* A method or a type as it was translated. A kernel is stale unless all of its own are the same when it is launched. */
HYB_RECORD(HybDefinition,
  HYB_TEXT(name)            /* for messages */
  HYB_TEXT(type)            /* the name of the type or the method's class, as in HybType, and without type arguments */
  HYB_OPTIONAL_TEXT(method) /* null where the type itself is meant */
  /* Of the method. For a type, its slots, each followed by a blank: the names of the virtual methods that it declares,
   * and those of its interfaces after a colon. */
  HYB_TEXT(signature)
  HYB_NUMBER(uint64_t, fingerprint) /* see the transcoder's types/fingerprint.h */
  HYB_INDEX(assembly, assembly_count)
)

/* Which calls of KernelTrace the kernels print. A direct call reads it to print the same. */
HYB_RECORD(HybTrace,
  HYB_NUMBER(int32_t, level)    /* -1 for none */
  HYB_NUMBER(uint32_t, mask)
  HYB_NUMBER(int64_t, block)    /* -1 for all */
  HYB_NUMBER(int64_t, first_id) /* -1 for no lower bound */
  HYB_NUMBER(int64_t, last_id)  /* included */
)

/* CUDA: the room for a copy of a static array in the __constant__ variable HYB_CONSTANTS_SYMBOL. */
HYB_RECORD(HybConstantArray,
  HYB_INDEX(field, static_count)
  HYB_NUMBER(int32_t, offset)
  HYB_NUMBER(int32_t, size)
)

/* Bytes outside the manifest that belong to it. Both fields are 0 if there are none. */
HYB_RECORD(HybDigest,
  HYB_NUMBER(uint64_t, size)
  HYB_NUMBER(uint64_t, checksum)
)

HYB_RECORD(HybManifest,
  HYB_TEXT(flavor)
  HYB_TEXT(architectures)          /* those of `image`, such as "sm_80 sm_90 compute_90" */
  HYB_PART(HybDigest, image)       /* the fat binary at the start of the file; without one, the file is a library */
  HYB_PART(HybDigest, cub_library) /* see cub_call.h */
  /* The one with the entry points is first, and libraries are last. */
  HYB_RECORDS(HybAssembly, assembly_count, assemblies)
  HYB_RECORDS(HybType, type_count, types)
  HYB_RECORDS(HybEntryPoint, entry_point_count, entry_points)
  /* One block for the satellite; a launch fills in the fields that its entry point lists. */
  HYB_NUMBER(int32_t, statics_size)
  HYB_RECORDS(HybField, static_count, statics)
  HYB_RECORDS(HybMethod, delegate_target_count, delegate_targets)
  HYB_RECORDS(HybPosition, position_count, positions)
  HYB_RECORDS(HybException, exception_count, exceptions)
  HYB_PART(HybTrace, trace)
  HYB_RECORDS(HybDefinition, definition_count, definitions)
  /* As Class::Name, what the user's translated methods call, and their static fields. */
  HYB_TEXTS(static_member_count, static_members)
  HYB_RECORDS(HybConstantArray, constant_array_count, constant_arrays)
)

#undef HYB_RECORD
#undef HYB_NUMBER
#undef HYB_NUMBERS
#undef HYB_ENUM
#undef HYB_INDEX
#undef HYB_OPTIONAL_INDEX
#undef HYB_TEXT
#undef HYB_OPTIONAL_TEXT
#undef HYB_PART
#undef HYB_RECORDS
#undef HYB_INDEXES
#undef HYB_TEXTS

package dq.format.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.squareup.wire.Syntax;
import com.squareup.wire.schema.Field;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.ProtoType;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import com.squareup.wire.schema.internal.parser.TypeElement;
import java.util.Locale;
import java.util.Objects;

/**
 * Turns the text of a {@code .proto} file into a descriptor of the parts that decoding needs. Wire parses the text.
 * Its linker is not used, because it requires the file behind every option, which a registry does not hold.
 */
final class ProtoFiles {
    private ProtoFiles() {}

    static FileDescriptorProto parse(String name, byte[] text) {
        return parse(name, new String(text, UTF_8).replaceFirst("^\uFEFF", ""));
    }

    static FileDescriptorProto parse(String name, String text) {
        ProtoFileElement parsed;
        try {
            parsed = ProtoParser.Companion.parse(Location.get(name), text);
        } catch (IllegalStateException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
        boolean proto3 = parsed.getSyntax() == Syntax.PROTO_3;
        FileDescriptorProto.Builder file = FileDescriptorProto.newBuilder()
                .setName(name)
                .setSyntax(proto3 ? "proto3" : "proto2")
                .setPackage(Objects.requireNonNullElse(parsed.getPackageName(), ""))
                .addAllDependency(parsed.getImports())
                .addAllDependency(parsed.getPublicImports())
                .addAllDependency(parsed.getWeakImports());
        for (TypeElement type : parsed.getTypes()) {
            if (type instanceof MessageElement message) {
                file.addMessageType(message(message, proto3));
            } else {
                file.addEnumType(enumeration((EnumElement) type));
            }
        }
        return file.build();
    }

    private static DescriptorProto message(MessageElement parsed, boolean proto3) {
        if (!parsed.getGroups().isEmpty()
                || parsed.getOneOfs().stream()
                        .anyMatch(oneOf -> !oneOf.getGroups().isEmpty())) {
            throw new IllegalArgumentException(
                    parsed.getName() + " has a group, which only a descriptor set can describe");
        }
        DescriptorProto.Builder message = DescriptorProto.newBuilder().setName(parsed.getName());
        // A registry may spell out the entries of a map as a message of their own.
        message.getOptionsBuilder()
                .setMapEntry(parsed.getOptions().stream()
                        .anyMatch(option -> option.getName().equals("map_entry")
                                && option.getValue().equals("true")));
        // The declared types come before those of the maps, since message indexes count only the declared ones.
        for (TypeElement type : parsed.getNestedTypes()) {
            if (type instanceof MessageElement nested) {
                message.addNestedType(message(nested, proto3));
            } else {
                message.addEnumType(enumeration((EnumElement) type));
            }
        }
        for (FieldElement field : parsed.getFields()) {
            message.addField(
                    field(field, message).setProto3Optional(proto3 && field.getLabel() == Field.Label.OPTIONAL));
        }
        for (OneOfElement oneOf : parsed.getOneOfs()) {
            oneOf.getFields()
                    .forEach(field ->
                            message.addField(field(field, message).setOneofIndex(message.getOneofDeclCount())));
            message.addOneofDeclBuilder().setName(oneOf.getName());
        }
        return message.build();
    }

    /** Converts a field. For a map, it also adds the type of the entries to the field's message. */
    private static FieldDescriptorProto.Builder field(FieldElement parsed, DescriptorProto.Builder message) {
        ProtoType type = ProtoType.get(parsed.getType());
        if (type.isMap()) {
            DescriptorProto.Builder entry = message.addNestedTypeBuilder()
                    .setName(parsed.getName() + "_MapEntry")
                    .addField(field("key", 1, requireNonNull(type.getKeyType())))
                    .addField(field("value", 2, requireNonNull(type.getValueType())));
            entry.getOptionsBuilder().setMapEntry(true);
            return field(parsed.getName(), parsed.getTag(), ProtoType.get(entry.getName()))
                    .setLabel(FieldDescriptorProto.Label.LABEL_REPEATED);
        }
        return field(parsed.getName(), parsed.getTag(), type)
                .setLabel(
                        parsed.getLabel() == Field.Label.REPEATED
                                ? FieldDescriptorProto.Label.LABEL_REPEATED
                                : parsed.getLabel() == Field.Label.REQUIRED
                                        ? FieldDescriptorProto.Label.LABEL_REQUIRED
                                        : FieldDescriptorProto.Label.LABEL_OPTIONAL);
    }

    /** Leaves a named type as it is written. Linking finds it, and tells a message from an enum. */
    private static FieldDescriptorProto.Builder field(String name, int number, ProtoType type) {
        FieldDescriptorProto.Builder field =
                FieldDescriptorProto.newBuilder().setName(name).setNumber(number);
        return type.isScalar()
                ? field.setType(FieldDescriptorProto.Type.valueOf(
                        "TYPE_" + type.toString().toUpperCase(Locale.ROOT)))
                : field.setTypeName(type.toString());
    }

    private static EnumDescriptorProto enumeration(EnumElement parsed) {
        EnumDescriptorProto.Builder type = EnumDescriptorProto.newBuilder().setName(parsed.getName());
        parsed.getConstants()
                .forEach(constant ->
                        type.addValueBuilder().setName(constant.getName()).setNumber(constant.getTag()));
        return type.build();
    }
}

package dq.value;

import dq.Spelling;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A column's type in its source's own schema. It only says which texts are equal: a CSV's {@code t} is a table's
 * {@code true} because the table's column is a boolean. A type that the rule file declares comes first.
 */
public sealed interface StoredType extends Serializable {
    /** The types without parts. Where two sources differ, the one that comes first here decides. */
    enum Scalar implements StoredType {
        JSON,
        FLOAT,
        DOUBLE,
        BOOLEAN,
        TIMESTAMP,
        TIME,
        /** An integer or a decimal. */
        NUMBER,
        /** Text that is padded with spaces. */
        CHAR,
        BINARY,
        /** That of a source without a schema, or of a type whose values have only one spelling. */
        UNKNOWN,
        TEXT
    }

    record ListOf(StoredType element) implements StoredType {}

    /** A struct, with the type of each member, or a map, whose members all have the type {@code others}. */
    record ObjectOf(Map<String, StoredType> members, StoredType others) implements StoredType {}

    static StoredType struct(Map<String, StoredType> members) {
        return new ObjectOf(members, Scalar.UNKNOWN);
    }

    static StoredType map(StoredType values) {
        return new ObjectOf(Map.of(), values);
    }

    /** The type that has this name in PostgreSQL, DuckDB, Hive, ORC, Avro, Iceberg or Cassandra. */
    static StoredType named(String name) {
        String word = Spelling.fold(name).replaceFirst("(?s)[(\\[ ].*", "");
        if (word.matches("u?(tiny|small|big|huge|var)?int(eger|[248])?|long|counter|decimal|numeric")) {
            return Scalar.NUMBER;
        }
        return switch (word) {
            case "json", "jsonb" -> Scalar.JSON;
            case "float", "float4" -> Scalar.FLOAT;
            case "double", "float8" -> Scalar.DOUBLE;
            case "boolean", "bool" -> Scalar.BOOLEAN;
            case "time", "timetz", "time_ns" -> Scalar.TIME;
            case "char", "bpchar" -> Scalar.CHAR;
            case "binary", "blob", "bytea", "bytes", "fixed" -> Scalar.BINARY;
            case "varchar", "string", "text", "ascii", "enum" -> Scalar.TEXT;
            default -> word.startsWith("timestamp") ? Scalar.TIMESTAMP : Scalar.UNKNOWN;
        };
    }

    default StoredType member(String name) {
        return this instanceof ObjectOf object ? object.members().getOrDefault(name, object.others()) : Scalar.UNKNOWN;
    }

    /** The type of an array's elements. PostgreSQL gives an array of arrays the type of a flat one. */
    default StoredType element() {
        return this instanceof ListOf list ? list.element() : this;
    }

    /** Whether a time is in it. One source writes it with a zone where another has none. */
    default boolean hasTime() {
        return this instanceof ObjectOf object
                ? object.others().hasTime()
                        || object.members().values().stream().anyMatch(StoredType::hasTime)
                : this instanceof ListOf ? element().hasTime() : this == Scalar.TIME || this == Scalar.TIMESTAMP;
    }

    /** The type by which this column's texts are read when it is compared with a column of the other type. */
    default StoredType against(StoredType other) {
        if (this instanceof Scalar own && other instanceof Scalar its) {
            Scalar first = own.compareTo(its) <= 0 ? own : its;
            // A binary column is decoded already; only its counterpart may hold hexadecimal digits.
            return first == Scalar.BINARY && own == Scalar.BINARY ? Scalar.TEXT : first;
        }
        if (!(this instanceof ObjectOf || other instanceof ObjectOf)) {
            return new ListOf(partOf(this).element().against(partOf(other).element()));
        }
        Map<String, StoredType> members = new HashMap<>();
        for (StoredType side : List.of(this, other)) {
            if (side instanceof ObjectOf object) {
                object.members()
                        .keySet()
                        .forEach(name -> members.put(name, member(name).against(other.member(name))));
            }
        }
        return new ObjectOf(members, othersOf(this).against(othersOf(other)));
    }

    /** A scalar type says nothing of the parts of the array that its text may hold. */
    private static StoredType partOf(StoredType type) {
        return type instanceof Scalar ? Scalar.UNKNOWN : type;
    }

    private static StoredType othersOf(StoredType type) {
        return type instanceof ObjectOf object ? object.others() : Scalar.UNKNOWN;
    }
}

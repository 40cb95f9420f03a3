package dq.value;

import dq.Spelling;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A column's type in its source's own schema. It only decides which texts are equal: {@code t} in a CSV file equals
 * {@code true} in a table because the table's column is a boolean. A type declared in the rule file takes precedence.
 */
public sealed interface StoredType extends Serializable {
    /** The types that are not nested. When two sources have different types, the one listed first is used. */
    enum Scalar implements StoredType {
        JSON,
        /** PostgreSQL's map of texts. */
        HSTORE,
        POINT,
        INTERVAL,
        MONEY,
        /** A string of several bits. */
        BITS,
        FLOAT,
        DOUBLE,
        BOOLEAN,
        /** A timestamp or a time of day that keeps only milliseconds. */
        MILLISECONDS,
        TIMESTAMP,
        /** A time of day that spells 24:00 as 00:00. */
        CLOCK_TIME,
        TIME,
        /** An integer or a decimal. */
        NUMBER,
        /** Text that is padded with spaces. */
        CHAR,
        BINARY,
        DATE,
        /** The source has no schema, or each value of the type has only one spelling. */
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

    /** Returns the type that has this name in PostgreSQL, DuckDB, Hive, ORC, Avro, Iceberg or Cassandra. */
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
            case "date" -> Scalar.DATE;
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

    /** Returns the element type, or else this type, since PostgreSQL types nested arrays as flat ones. */
    default StoredType element() {
        return this instanceof ListOf list ? list.element() : this;
    }

    /** Returns whether the type contains a time, which one source may write with a zone and another without. */
    default boolean hasTime() {
        return this instanceof ObjectOf object
                ? object.others().hasTime()
                        || object.members().values().stream().anyMatch(StoredType::hasTime)
                : this instanceof ListOf ? element().hasTime() : this == Scalar.TIME || this == Scalar.TIMESTAMP;
    }

    /** Returns the type by which this column's texts are read when compared with a column of the other type. */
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

    /** Replaces a scalar type with UNKNOWN, since it says nothing about the elements of an array in its text. */
    private static StoredType partOf(StoredType type) {
        return type instanceof Scalar ? Scalar.UNKNOWN : type;
    }

    private static StoredType othersOf(StoredType type) {
        return type instanceof ObjectOf object ? object.others() : Scalar.UNKNOWN;
    }
}

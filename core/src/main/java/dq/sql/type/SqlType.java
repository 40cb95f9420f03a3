package dq.sql.type;

import dq.Spelling;
import dq.value.ColumnType;
import dq.value.StoredType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The type that Spark gives an expression. */
public sealed interface SqlType {
    /** Returns Spark's name for the type. */
    String label();

    /** Returns the DuckDB type that holds values of this type. */
    String physical();

    default boolean integral() {
        return bits() > 0;
    }

    /** Returns the width of an integer type in bits, or 0 for any other type. */
    default int bits() {
        return this == Plain.TINYINT
                ? 8
                : this == Plain.SMALLINT ? 16 : this == Plain.INT ? 32 : this == Plain.BIGINT ? 64 : 0;
    }

    default boolean floating() {
        return this == Plain.FLOAT || this == Plain.DOUBLE;
    }

    default boolean numeric() {
        return integral() || floating() || this instanceof Decimal;
    }

    default boolean temporal() {
        return this == Plain.DATE || this == Plain.TIMESTAMP;
    }

    /** The types without parameters. The numeric types are listed narrowest first. Timestamps are held in UTC. */
    enum Plain implements SqlType {
        /** The type of what is always null, such as a column without values. It is compatible with every type. */
        VOID("INTEGER"),
        BOOLEAN("BOOLEAN"),
        TINYINT("TINYINT"),
        SMALLINT("SMALLINT"),
        INT("INTEGER"),
        BIGINT("BIGINT"),
        FLOAT("FLOAT"),
        DOUBLE("DOUBLE"),
        STRING("VARCHAR"),
        DATE("DATE"),
        TIMESTAMP("TIMESTAMP"),
        /** An interval of whole days or months. Adding it to a date gives a date. */
        DATE_INTERVAL("INTERVAL"),
        TIME_INTERVAL("INTERVAL");

        private final String physical;

        Plain(String physical) {
            this.physical = physical;
        }

        @Override
        public String label() {
            return physical.equals("INTERVAL") ? "interval" : Spelling.fold(name());
        }

        @Override
        public String physical() {
            return physical;
        }
    }

    record Decimal(int precision, int scale) implements SqlType {
        public static final int MAX_PRECISION = 38;

        /** Returns the type for a result with these digits. Above 38 digits the scale shrinks, but not below six. */
        public static Decimal holding(int precision, int scale) {
            return precision <= MAX_PRECISION
                    ? new Decimal(precision, scale)
                    : new Decimal(MAX_PRECISION, Math.max(MAX_PRECISION - (precision - scale), Math.min(scale, 6)));
        }

        /** Returns the decimal type that corresponds to an integer or decimal type. */
        public static Decimal of(SqlType type) {
            return type instanceof Decimal decimal
                    ? decimal
                    : new Decimal(type == Plain.BIGINT ? 20 : (int) Math.ceil(type.bits() * Math.log10(2)), 0);
        }

        public int whole() {
            return precision - scale;
        }

        @Override
        public String label() {
            return "decimal(" + precision + "," + scale + ")";
        }

        @Override
        public String physical() {
            return label();
        }
    }

    record Array(SqlType element) implements SqlType {
        @Override
        public String label() {
            return "array<" + element.label() + ">";
        }

        @Override
        public String physical() {
            return element.physical() + "[]";
        }
    }

    /** A JSON object, held as its text. */
    non-sealed interface Struct extends SqlType {
        List<String> names();

        /** Returns the member's exact name and its type, or empty if the member is null in every row. */
        Optional<Map.Entry<String, Stored>> member(String name);

        @Override
        default String label() {
            return "struct";
        }

        @Override
        default String physical() {
            return "VARCHAR";
        }
    }

    /**
     * The type of a value that is still its source's text. The real type is found when an expression uses the value, so
     * a column that a query only passes through needs no type inference and loses no values.
     */
    non-sealed interface Stored extends SqlType {
        TypedExpr read(String text);

        /** Returns SQL that gives the text, or null where the text does not fit the declared type. */
        default String fitting(String text) {
            return text;
        }

        @Nullable
        ColumnType declared();

        /** Returns the value's type in the source's own schema. */
        default StoredType stored() {
            return StoredType.Scalar.UNKNOWN;
        }

        @Override
        default String label() {
            return "string";
        }

        @Override
        default String physical() {
            return "VARCHAR";
        }
    }
}

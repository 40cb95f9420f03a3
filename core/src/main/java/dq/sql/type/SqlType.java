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
    /** Spark's name. */
    String label();

    /** The DuckDB type that holds it. */
    String physical();

    default boolean integral() {
        return bits() > 0;
    }

    /** An integer type's width, and else 0. */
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

    /** The types without parameters. The numbers come narrowest first. A timestamp is held in UTC. */
    enum Plain implements SqlType {
        /** Of what is always null, such as a column without a value. It goes wherever another type does. */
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
        /** Whole days or months, which leave a date a date. */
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

        /** The type of a result that needs those digits. Beyond 38 the fraction gives way, down to six. */
        public static Decimal holding(int precision, int scale) {
            return precision <= MAX_PRECISION
                    ? new Decimal(precision, scale)
                    : new Decimal(MAX_PRECISION, Math.max(MAX_PRECISION - (precision - scale), Math.min(scale, 6)));
        }

        /** The decimal that an integer or a decimal is. */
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

        /** The member's exact name and its type, unless it is null in every row. */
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
     * A value that is still the text that its source gave. It is typed when an expression uses it, so that a column
     * which a query only hands on costs no inference and loses no value.
     */
    non-sealed interface Stored extends SqlType {
        TypedExpr read(String text);

        /** The text, or null where it does not fit the declared type. */
        default String fitting(String text) {
            return text;
        }

        @Nullable
        ColumnType declared();

        /** Its type in the source's own schema. */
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

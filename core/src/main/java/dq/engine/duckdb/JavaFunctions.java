package dq.engine.duckdb;

import dq.engine.PairFunction;
import dq.value.Canonical;
import dq.value.Decimals;
import dq.value.JsonValue;
import dq.value.StoredType;
import dq.value.TimeFormat;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBScalarFunction;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * Java functions that DuckDB calls where its own would give a different result, as for {@code java.time} patterns and
 * decimals of any length. They are slower than DuckDB's, so the dialect avoids calling them for common values.
 */
final class JavaFunctions {
    /** Stands for null in a call, since DuckDB does not call a function whose argument is null. */
    static final String NULL = "\uFFFFnull";

    /** The time formats, stored types and functions that queries refer to by their index in this list. */
    private final List<Object> constants = new CopyOnWriteArrayList<>();

    /** Returns the number that stands for one of the {@link #constants} in calls of these functions. */
    synchronized int numberOf(Object constant) {
        if (!constants.contains(constant)) {
            constants.add(constant);
        }
        return constants.indexOf(constant);
    }

    void register(Connection connection) throws SQLException {
        DuckDBColumnType text = DuckDBColumnType.VARCHAR;
        DuckDBColumnType integer = DuckDBColumnType.INTEGER;
        register(connection, "dq_instant", this::instants, DuckDBColumnType.HUGEINT, text, integer);
        register(connection, "dq_compare", JavaFunctions::compare, integer, text, text);
        register(connection, "dq_within", JavaFunctions::within, DuckDBColumnType.BOOLEAN, text, text, text);
        register(connection, "dq_plain", JavaFunctions::plain, text, text);
        register(connection, "dq_canonical", this::canonical, text, text, integer);
        register(connection, "dq_apply", this::apply, text, text, text, integer);
        register(connection, "dq_is_json", JavaFunctions::isJson, DuckDBColumnType.BOOLEAN, text);
    }

    private static void register(
            Connection connection,
            String name,
            DuckDBScalarFunction body,
            DuckDBColumnType result,
            DuckDBColumnType... parameters)
            throws SQLException {
        try (DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction()) {
            function.withName(name)
                    .withParameters(parameters)
                    .withReturnType(result)
                    .withVectorizedFunction(body)
                    .register(connection);
        }
    }

    /** Registers a function of any number of strings, which gives null if any argument is null. */
    static void register(Connection connection, String name, Function<List<String>, @Nullable String> body)
            throws SQLException {
        try (DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction();
                DuckDBLogicalType text = DuckDBLogicalType.of(DuckDBColumnType.VARCHAR)) {
            function.withName(name)
                    .withVarArgs(text)
                    .withReturnType(text)
                    .withVectorizedFunction((in, out) -> overTexts(in, out, body))
                    .register(connection);
        }
    }

    private static void overTexts(
            DuckDBDataChunkReader in, DuckDBWritableVector out, Function<List<String>, @Nullable String> body) {
        List<String> arguments = new ArrayList<>();
        for (long row = 0; row < in.rowCount(); row++) {
            arguments.clear();
            for (int i = 0; i < in.columnCount() && !in.vector(i).isNull(row); i++) {
                arguments.add(in.vector(i).getString(row));
            }
            String answer = arguments.size() < in.columnCount() ? null : body.apply(arguments);
            if (answer == null) {
                out.setNull(row);
            } else {
                out.setString(row, answer);
            }
        }
    }

    private void instants(DuckDBDataChunkReader in, DuckDBWritableVector out) {
        String previous = null;
        BigInteger nanos = null;
        for (long row = 0; row < in.rowCount(); row++) {
            String text = in.vector(0).getString(row);
            // Neighbouring records often carry the same time; the format is a constant.
            if (!Objects.equals(text, previous)) {
                Instant instant = text == null
                        ? null
                        : ((TimeFormat) constants.get(in.vector(1).getInt(row))).read(text);
                nanos = instant == null ? null : TimeFormat.nanos(instant);
                previous = text;
            }
            if (nanos == null) {
                out.setNull(row);
            } else {
                out.setHugeInt(row, nanos);
            }
        }
    }

    private void canonical(DuckDBDataChunkReader in, DuckDBWritableVector out) {
        for (long row = 0; row < in.rowCount(); row++) {
            String text = in.vector(0).getString(row);
            if (text == null) {
                out.setNull(row);
            } else {
                out.setString(row, Canonical.of(text, (StoredType)
                        constants.get(in.vector(1).getInt(row))));
            }
        }
    }

    private void apply(DuckDBDataChunkReader in, DuckDBWritableVector out) {
        for (long row = 0; row < in.rowCount(); row++) {
            String result = ((PairFunction) constants.get(in.vector(2).getInt(row)))
                    .apply(
                            orNull(in.vector(0).getString(row)),
                            orNull(in.vector(1).getString(row)));
            if (result == null) {
                out.setNull(row);
            } else {
                out.setString(row, result);
            }
        }
    }

    private static @Nullable String orNull(String text) {
        return NULL.equals(text) ? null : text;
    }

    private static void isJson(DuckDBDataChunkReader in, DuckDBWritableVector out) {
        for (long row = 0; row < in.rowCount(); row++) {
            String text = in.vector(0).getString(row);
            out.setBoolean(row, text != null && JsonValue.parse(text).isPresent());
        }
    }

    private static void compare(DuckDBDataChunkReader in, DuckDBWritableVector out) {
        for (long row = 0; row < in.rowCount(); row++) {
            out.setInt(row, decimal(in, 0, row).compareTo(decimal(in, 1, row)));
        }
    }

    private static void within(DuckDBDataChunkReader in, DuckDBWritableVector out) {
        for (long row = 0; row < in.rowCount(); row++) {
            BigDecimal distance =
                    decimal(in, 0, row).subtract(decimal(in, 1, row)).abs();
            out.setBoolean(row, distance.compareTo(decimal(in, 2, row)) <= 0);
        }
    }

    private static void plain(DuckDBDataChunkReader in, DuckDBWritableVector out) {
        for (long row = 0; row < in.rowCount(); row++) {
            out.setString(row, Decimals.plainFraction(in.vector(0).getString(row)));
        }
    }

    private static BigDecimal decimal(DuckDBDataChunkReader in, int column, long row) {
        return new BigDecimal(in.vector(column).getString(row));
    }
}

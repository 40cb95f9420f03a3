package dq.sql.function;

import static dq.sql.type.SqlType.Plain.BIGINT;
import static dq.sql.type.SqlType.Plain.DATE;
import static dq.sql.type.SqlType.Plain.INT;
import static dq.sql.type.SqlType.Plain.STRING;
import static dq.sql.type.SqlType.Plain.TIMESTAMP;

import dq.Spelling;
import dq.Words;
import dq.sql.parse.InvalidSqlException;
import dq.sql.type.Casts;
import dq.sql.type.TypedExpr;
import java.time.DateTimeException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Translates Spark's date and timestamp functions, in UTC. */
final class TimeFunctions {
    private static final TypedExpr DEFAULT = TypedExpr.text("yyyy-MM-dd HH:mm:ss");
    private static final Map<String, Long> MICROS = Map.of(
            "microsecond", 1L,
            "millisecond", 1_000L,
            "second", 1_000_000L,
            "minute", 60_000_000L,
            "hour", 3_600_000_000L,
            "day", 86_400_000_000L,
            "week", 604_800_000_000L);

    private TimeFunctions() {}

    static void addTo(Functions table) {
        for (String part : List.of("year", "quarter", "month", "day", "dayofmonth", "dayofyear", "weekofyear")) {
            table.add(part, INT, part + "(#0)", DATE);
        }
        for (String part : List.of("hour", "minute", "second")) {
            table.add(part, INT, part + "(#0)", TIMESTAMP);
        }
        table.add("dayofweek", INT, "dayofweek(#0) + 1", DATE);
        table.add("weekday", INT, "isodow(#0) - 1", DATE);
        table.add("extract", 2, 2, in -> {
            String part = unit(in, 0, "year|quarter|month|week|day|dayofweek|hour|minute");
            return Functions.call(part.equals("week") ? "weekofyear" : part, in.get(1));
        });
        table.add("datediff, date_diff", INT, "#0 - #1", DATE, DATE);
        table.add("date_add, dateadd", DATE, "#0 + #1", DATE, INT);
        table.add("date_sub", DATE, "#0 - #1", DATE, INT);
        table.add("add_months", DATE, "#0 + to_months(#1)", DATE, INT);
        table.add("last_day", DATE, "last_day(#0)", DATE);
        table.add(
                "date_trunc",
                2,
                2,
                in -> truncated(unit(in, 0, "year|quarter|month|week|day|hour|minute|second"), in.as(1, TIMESTAMP)));
        table.add("trunc", 2, 2, in -> truncated(unit(in, 1, "year|quarter|month|week"), in.as(0, DATE)));
        table.add(
                "timestampdiff",
                3,
                3,
                in -> TypedExpr.of(
                        BIGINT,
                        "(epoch_us(#1) - epoch_us(#0)) // "
                                + MICROS.get(unit(in, 0, String.join("|", MICROS.keySet()))),
                        in.as(1, TIMESTAMP),
                        in.as(2, TIMESTAMP)));
        table.add(
                "to_date",
                1,
                2,
                in -> Casts.cast(
                        in.size() == 1 ? in.as(0, in.get(0).type().temporal() ? DATE : STRING) : parsed(in), DATE));
        table.add(
                "to_timestamp, try_to_timestamp",
                1,
                2,
                in -> in.size() == 1 ? Casts.cast(in.get(0), TIMESTAMP) : parsed(in));
        table.add(
                "unix_timestamp, to_unix_timestamp",
                1,
                2,
                in -> TypedExpr.of(BIGINT, "epoch_us(#0) // 1000000", parsed(in)));
        table.add("from_unixtime", 1, 2, in -> formatted(Casts.cast(in.as(0, BIGINT), TIMESTAMP), in));
        table.add("date_format", 2, 2, in -> formatted(in.as(0, TIMESTAMP), in));
        table.add("unix_seconds", 1, 1, in -> Casts.seconds(in.as(0, TIMESTAMP)));
        table.add("unix_millis", BIGINT, "epoch_us(date_trunc('millisecond', #0)) // 1000", TIMESTAMP);
        table.add("unix_micros", BIGINT, "epoch_us(#0)", TIMESTAMP);
        table.add("timestamp_seconds", 1, 1, in -> Casts.cast(in.number(0), TIMESTAMP));
        table.add("timestamp_millis", TIMESTAMP, "make_timestamp(#0 * 1000)", BIGINT);
        table.add("timestamp_micros", TIMESTAMP, "make_timestamp(#0)", BIGINT);
        table.add("from_utc_timestamp", 2, 2, in -> shifted(JavaUdf.FROM_UTC, in));
        table.add("to_utc_timestamp", 2, 2, in -> shifted(JavaUdf.TO_UTC, in));
    }

    private static String unit(Arguments in, int index, String allowed) {
        String unit = Spelling.fold(in.constant(index));
        if (in.function().endsWith("trunc")) {
            unit = unit.replaceFirst("^(yyyy|yy)$", "year")
                    .replaceFirst("^(mm|mon)$", "month")
                    .replaceFirst("^dd$", "day");
        }
        if (!unit.matches(allowed)) {
            throw InvalidSqlException.unsupported(in.function() + " with the unit " + unit);
        }
        return unit;
    }

    private static TypedExpr truncated(String unit, TypedExpr time) {
        return TypedExpr.of(time.type(), "date_trunc('" + unit + "', #0)", time).as(time.type());
    }

    /** Parses the first argument as a timestamp. If it is a date or timestamp already, the pattern is ignored. */
    private static TypedExpr parsed(Arguments in) {
        if (in.get(0).type().temporal()) {
            return in.as(0, TIMESTAMP);
        }
        if (in.size() > 1) {
            TimePatterns.parse("", in.constant(1));
        }
        return Casts.timestamp(JavaUdf.PARSE_TIME.call(BIGINT, in.as(0, STRING), in.or(1, DEFAULT)));
    }

    private static TypedExpr formatted(TypedExpr time, Arguments in) {
        if (in.size() > 1) {
            TimePatterns.format(0, in.constant(1));
        }
        return JavaUdf.FORMAT_TIME.call(STRING, Casts.micros(time), in.or(1, DEFAULT));
    }

    private static TypedExpr shifted(JavaUdf shift, Arguments in) {
        try {
            Optional.ofNullable(in.get(1).constant()).ifPresent(TimePatterns::zone);
        } catch (DateTimeException e) {
            throw new InvalidSqlException("unknown zone " + Words.quoted(in.constant(1)));
        }
        return Casts.timestamp(shift.call(BIGINT, Casts.micros(in.as(0, TIMESTAMP)), in.as(1, STRING)));
    }
}

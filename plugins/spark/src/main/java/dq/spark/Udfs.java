package dq.spark;

import dq.engine.PairFunction;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Exposes Java functions to Spark SQL. Each function is registered on first use, under a key that must include
 * everything its behaviour depends on. Thread-safe.
 */
public final class Udfs {
    public static final DataType TEXTS = DataTypes.createArrayType(DataTypes.StringType);

    /** The implementation of a function. It is never called with null. */
    public interface Body<T> extends Serializable {
        @Nullable
        Object apply(T value);
    }

    private final SparkSession session;
    private final Map<List<Object>, String> names = new HashMap<>();

    Udfs(SparkSession session) {
        this.session = session;
    }

    /** Returns SQL that calls {@code body} on a string. A null argument gives null. */
    public String ofText(List<Object> key, DataType result, Body<String> body, String text) {
        return ofAny(key, result, value -> body.apply((String) value), text);
    }

    /** Returns SQL that calls {@code body} on a value of any type. A null argument gives null. */
    public String ofAny(List<Object> key, DataType result, Body<Object> body, String value) {
        UDF1<@Nullable Object, @Nullable Object> guarded = given -> given == null ? null : body.apply(given);
        return call(key, () -> functions.udf(guarded, result), value);
    }

    String within(String text, String otherText, BigDecimal tolerance) {
        UDF2<@Nullable String, @Nullable String, Boolean> body =
                (one, other) -> one != null && other != null && StrictParsing.within(one, other, tolerance);
        return call(
                List.of("within", tolerance),
                () -> functions.udf(body, DataTypes.BooleanType),
                text + ", " + otherText);
    }

    String ofPair(PairFunction function, String text, String otherText) {
        UDF2<@Nullable String, @Nullable String, @Nullable String> body = function::apply;
        return call(
                List.of("pair", function), () -> functions.udf(body, DataTypes.StringType), text + ", " + otherText);
    }

    String ofLongIntegers(String function, String text) {
        return call(
                List.of("long", function), () -> functions.udaf(new LongIntegers(function), Encoders.STRING()), text);
    }

    private synchronized String call(List<Object> key, Supplier<UserDefinedFunction> function, String arguments) {
        if (!names.containsKey(key)) {
            String name = "dq_" + key.get(0) + names.size();
            session.udf().register(name, function.get());
            names.put(key, name);
        }
        return names.get(key) + "(" + arguments + ")";
    }
}

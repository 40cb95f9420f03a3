package dq.spark;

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

/** Lets SQL call Java functions. Each is registered when it is first called for, under a key that says all that it depends on. Thread-safe. */
public final class Udfs {
    public static final DataType TEXTS = DataTypes.createArrayType(DataTypes.StringType);

    /** A function that is not asked about nulls. */
    public interface Body<T> extends Serializable {
        @Nullable
        Object apply(T value);
    }

    private final SparkSession session;
    private final Map<List<Object>, String> names = new HashMap<>();

    Udfs(SparkSession session) {
        this.session = session;
    }

    /** A call of a function of a string. It gives null for null. */
    public String ofText(List<Object> key, DataType result, Body<String> body, String text) {
        return ofAny(key, result, value -> body.apply((String) value), text);
    }

    /** Likewise for a value of any type. */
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

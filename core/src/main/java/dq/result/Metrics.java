package dq.result;

import dq.CompactMap;
import dq.Spelling;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.io.Text;

/** Named metrics in insertion order. Only the code that computes them adds entries; all other code just reads them. */
public final class Metrics implements Metric {
    private final Map<String, Metric> byName = new CompactMap<>();

    public Metrics put(String name, Metric value) {
        byName.put(name, value);
        return this;
    }

    public Metrics put(String name, long count) {
        return put(name, Metric.of(count));
    }

    /** Returns a copy in which one metric has another value. */
    public Metrics with(String name, Metric value) {
        Metrics copy = new Metrics();
        copy.byName.putAll(byName);
        return copy.put(name, value);
    }

    public Map<String, Metric> entries() {
        return Collections.unmodifiableMap(byName);
    }

    /** Returns the named count, or 0 if there is none. */
    public long count(String name) {
        return byName.get(name) instanceof Amount amount ? amount.value().longValue() : 0;
    }

    public Optional<BigDecimal> amount(String name) {
        return byName.get(name) instanceof Amount amount ? Optional.of(amount.value()) : Optional.empty();
    }

    public Optional<String> text(String name) {
        return byName.get(name) instanceof Text text ? Optional.of(text.value()) : Optional.empty();
    }

    /** Returns the objects in the named list, or an empty list if there is none. */
    public List<Metrics> series(String name) {
        return items(name)
                .filter(Metrics.class::isInstance)
                .map(Metrics.class::cast)
                .toList();
    }

    /** Returns the strings in the named list, or an empty list if there is none. */
    public List<String> texts(String name) {
        return items(name).filter(Text.class::isInstance).map(Metric::toString).toList();
    }

    private Stream<Metric> items(String name) {
        return byName.get(name) instanceof Series series ? series.items().stream() : Stream.empty();
    }

    /** Returns the metrics nested under the name, or empty metrics if there are none. */
    public Metrics nested(String name) {
        return byName.get(name) instanceof Metrics metrics ? metrics : new Metrics();
    }

    /**
     * Finds the metric at a dotted path. A column's name may itself contain dots. Case is ignored if nothing matches
     * exactly.
     */
    public Optional<Metric> find(String path) {
        return find(path, UnaryOperator.identity()).or(() -> find(Spelling.fold(path), Spelling::fold));
    }

    private Optional<Metric> find(String path, UnaryOperator<String> spelling) {
        Optional<Metric> found = Optional.empty();
        for (Map.Entry<String, Metric> entry : byName.entrySet()) {
            String name = spelling.apply(entry.getKey());
            if (name.equals(path)) {
                return Optional.of(entry.getValue());
            }
            if (found.isEmpty() && path.startsWith(name + ".") && entry.getValue() instanceof Metrics inner) {
                found = inner.find(path.substring(name.length() + 1), spelling);
            }
        }
        return found;
    }

    /** Returns the dotted path of every metric. */
    public List<String> paths() {
        List<String> paths = new ArrayList<>();
        byName.forEach((name, metric) -> {
            if (metric instanceof Metrics inner) {
                inner.paths().forEach(path -> paths.add(name + "." + path));
            } else {
                paths.add(name);
            }
        });
        return paths;
    }

    /** Returns the number at a dotted path. As in thresholds, true is 1 and a query's {@code rows} is its row count. */
    public Optional<BigDecimal> number(String path) {
        return find(path).map(metric -> {
            if (metric instanceof Flag flag) {
                return flag.value() ? BigDecimal.ONE : BigDecimal.ZERO;
            }
            if (metric instanceof Series series && path.equals("rows")) {
                return BigDecimal.valueOf(series.items().size());
            }
            return metric instanceof Amount amount ? amount.value() : null;
        });
    }
}

package dq.result;

import dq.Spelling;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.io.Text;

/** Named metrics, in the order that they were put. Whoever computes them fills them; the rest only read. */
public final class Metrics implements Metric {
    private final Map<String, Metric> byName = new LinkedHashMap<>();

    public Metrics put(String name, Metric value) {
        byName.put(name, value);
        return this;
    }

    public Metrics put(String name, long count) {
        return put(name, Metric.of(count));
    }

    public Map<String, Metric> entries() {
        return Collections.unmodifiableMap(byName);
    }

    /** The count of that name, or 0 if there is none. */
    public long count(String name) {
        return byName.get(name) instanceof Amount amount ? amount.value().longValue() : 0;
    }

    public Optional<BigDecimal> amount(String name) {
        return byName.get(name) instanceof Amount amount ? Optional.of(amount.value()) : Optional.empty();
    }

    public Optional<String> text(String name) {
        return byName.get(name) instanceof Text text ? Optional.of(text.value()) : Optional.empty();
    }

    /** The objects in the list of that name, or none. */
    public List<Metrics> series(String name) {
        return items(name)
                .filter(Metrics.class::isInstance)
                .map(Metrics.class::cast)
                .toList();
    }

    /** The texts in the list of that name, or none. */
    public List<String> texts(String name) {
        return items(name).filter(Text.class::isInstance).map(Metric::toString).toList();
    }

    private Stream<Metric> items(String name) {
        return byName.get(name) instanceof Series series ? series.items().stream() : Stream.empty();
    }

    /** The metrics nested under that name, or none. */
    public Metrics nested(String name) {
        return byName.get(name) instanceof Metrics metrics ? metrics : new Metrics();
    }

    /** Follows a dotted path. A column's name may itself hold dots, and matches in any case if none does exactly. */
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

    /** The dotted path of every metric. */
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

    /** The number at a dotted path. As in thresholds, true is 1, and a query's {@code rows} is how many it gave. */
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

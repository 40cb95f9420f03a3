package dq.measure.accuracy;

import dq.engine.IdSet;
import java.util.HashMap;
import java.util.Map;

/** The target rows that accuracy measures have paired, or "claimed", in earlier windows and in the current window. */
public final class PairedRows {
    /** Identifies a set of claims by the measure that made them and the target source that holds the rows. */
    public record Owner(String measure, String target) {}

    /** The rows whose claims must be recorded, because a later window can still see them. */
    public enum Scope {
        MARGIN,
        ALL
    }

    final Scope scope;
    private final Map<Owner, IdSet> earlier;
    private final Map<Owner, IdSet> made = new HashMap<>();

    public PairedRows(Map<Owner, IdSet> earlier, Scope scope) {
        this.earlier = earlier;
        this.scope = scope;
    }

    IdSet earlier(Owner owner) {
        return earlier.getOrDefault(owner, new IdSet());
    }

    void make(Owner owner, IdSet ids) {
        made.put(owner, ids);
    }

    /** Returns the owner's claims from earlier windows together with those from this window. */
    public IdSet all(Owner owner) {
        IdSet all = new IdSet();
        all.addAll(earlier(owner));
        all.addAll(made.getOrDefault(owner, new IdSet()));
        return all;
    }
}

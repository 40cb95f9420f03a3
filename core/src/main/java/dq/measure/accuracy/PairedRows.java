package dq.measure.accuracy;

import dq.engine.IdSet;
import java.util.HashMap;
import java.util.Map;

/** The target rows that accuracy measures have paired in earlier windows, and those that they pair in this one. */
public final class PairedRows {
    /** Whose claims they are, on the rows of which source. */
    public record Owner(String measure, String target) {}

    /** Which rows a later window can still see, so that claims on them must be noted. */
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

    /** For a batch, which has no other windows. */
    public static PairedRows none() {
        return new PairedRows(Map.of(), Scope.MARGIN);
    }

    IdSet earlier(Owner owner) {
        return earlier.getOrDefault(owner, new IdSet());
    }

    void make(Owner owner, IdSet ids) {
        made.put(owner, ids);
    }

    /** The earlier claims and the new ones together. */
    public IdSet all(Owner owner) {
        IdSet all = new IdSet();
        all.addAll(earlier(owner));
        all.addAll(made.getOrDefault(owner, new IdSet()));
        return all;
    }
}

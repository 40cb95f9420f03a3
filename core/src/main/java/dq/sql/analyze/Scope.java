package dq.sql.analyze;

import dq.Words;
import dq.sql.parse.InvalidSqlException;
import dq.sql.type.TypedExpr;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * What the names in an expression mean.
 *
 * @param lacking answers for a name that nothing has: with a null where a source may lack it, and else by throwing
 */
public record Scope(Lookup lookup, Function<List<String>, TypedExpr> lacking) {
    public static final Scope NONE = new Scope(parts -> Optional.empty(), parts -> {
        throw new InvalidSqlException(
                "there is no column " + Words.quoted(String.join(".", parts)) + " here; text goes in 'quotes'");
    });

    /** Finds a dotted name. */
    interface Lookup {
        Optional<TypedExpr> find(List<String> parts);

        default Lookup or(Lookup next) {
            return parts -> find(parts).or(() -> next.find(parts));
        }

        /** Of values that have plain names. Further parts are their fields. */
        static Lookup of(Function<String, Optional<TypedExpr>> named) {
            return parts ->
                    named.apply(parts.get(0)).map(value -> NestedAccess.members(value, parts.subList(1, parts.size())));
        }
    }

    TypedExpr resolve(List<String> parts) {
        return lookup.find(parts).orElseGet(() -> lacking.apply(parts));
    }

    /** With names that hide its own. */
    Scope under(Lookup first) {
        return new Scope(first.or(lookup), lacking);
    }
}

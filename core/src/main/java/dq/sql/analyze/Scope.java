package dq.sql.analyze;

import dq.Words;
import dq.sql.parse.InvalidSqlException;
import dq.sql.type.TypedExpr;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Resolves the names in an expression.
 *
 * @param lacking handles an unknown name: it gives a null if a source is allowed to lack it, and otherwise throws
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

        /** Returns a lookup that finds a name's first part with the function, and reads further parts as fields. */
        static Lookup of(Function<String, Optional<TypedExpr>> named) {
            return parts ->
                    named.apply(parts.get(0)).map(value -> NestedAccess.members(value, parts.subList(1, parts.size())));
        }
    }

    TypedExpr resolve(List<String> parts) {
        return lookup.find(parts).orElseGet(() -> lacking.apply(parts));
    }

    /** Returns a scope in which the names of the given lookup shadow this scope's names. */
    Scope under(Lookup first) {
        return new Scope(first.or(lookup), lacking);
    }
}

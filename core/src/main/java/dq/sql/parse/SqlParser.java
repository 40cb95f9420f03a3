package dq.sql.parse;

import dq.config.ConfigValue;
import dq.config.Problems;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.parser.TokenMgrException;
import org.jspecify.annotations.Nullable;

/** Parses one query or condition and records the names it uses. Only jobs with SQL load this class and JSqlParser. */
public final class SqlParser {
    final SqlPreprocessor text;
    final References references;
    final ExprReader expressions = new ExprReader(this);
    final SelectReader selects = new SelectReader(this);

    private interface Production<T> {
        T of(CCJSqlParser parser) throws ParseException;
    }

    SqlParser(String sql, References references) {
        this.references = references;
        text = new SqlPreprocessor(sql);
    }

    public record Parsed<T>(@Nullable T tree, References references) {}

    /**
     * Parses a rule's SQL. In a Spark job, SQL that this parser rejects gets no tree and is left for Spark to check.
     */
    public static <T> Parsed<T> parse(
            String sql, ConfigValue value, Set<String> sources, Function<SqlParser, T> production) {
        try {
            SqlParser parser = new SqlParser(sql, new References(value.location(), sources));
            return new Parsed<>(production.apply(parser), parser.references);
        } catch (InvalidSqlException e) {
            if (value.problems().sql() != Problems.Sql.SPARK) {
                throw e;
            }
            return new Parsed<>(null, ReferenceScanner.of(sql, value.location(), sources));
        }
    }

    public Expr expression() {
        return checked(expressions.read(parse(CCJSqlParser::Expression)));
    }

    public Select query() {
        if (!text.sql().matches("(?is)[\\s(]*(select|with)\\b.*")) {
            throw new InvalidSqlException(
                    "the SQL must be a query that starts with SELECT or WITH; it can only read the job's sources");
        }
        if (parse(CCJSqlParser::SingleStatement) instanceof net.sf.jsqlparser.statement.select.Select select) {
            return checked(selects.read(select));
        }
        throw new InvalidSqlException("the SQL must be a query; it can only read the job's sources");
    }

    private <T> T checked(T tree) {
        references.requireKnownTables();
        return tree;
    }

    private <T> T parse(Production<T> production) {
        if (text.sql().isBlank()) {
            throw new InvalidSqlException("the SQL is empty");
        }
        CCJSqlParser parser = CCJSqlParserUtil.newParser(text.sql());
        try {
            T tree = production.of(parser);
            if (parser.getToken(1).kind != CCJSqlParserConstants.EOF) {
                throw unreadable(parser.getToken(1));
            }
            return tree;
        } catch (ParseException e) {
            throw unreadable(e.currentToken == null ? parser.getToken(1) : e.currentToken.next);
        } catch (TokenMgrException e) {
            throw new InvalidSqlException("cannot read the SQL: " + e.getMessage());
        }
    }

    private InvalidSqlException unreadable(Token token) {
        String rest = token.kind == CCJSqlParserConstants.EOF
                ? "its end"
                : '"' + text.shown(text.sql().substring(Math.max(0, token.beginColumn - 1))) + '"';
        return new InvalidSqlException("cannot read the SQL at " + rest
                + "; if Spark can, try parentheses, or backticks around a name, or else --engine spark");
    }

    /**
     * Rejects a node that has parts which were not read. JSqlParser accepts the clauses of many dialects, and silently
     * ignoring a clause would change the result.
     *
     * @param rebuilt a node made of only the parts that were read
     */
    void requireSame(Object node, Object rebuilt) {
        String whole = node.toString();
        String known = rebuilt.toString();
        if (!whole.equals(known)) {
            int at = Arrays.mismatch(whole.toCharArray(), known.toCharArray());
            throw unsupported(whole.substring(whole.lastIndexOf(' ', at) + 1));
        }
    }

    InvalidSqlException unsupported(Object node) {
        return InvalidSqlException.unsupported('"' + text.shown(node) + '"');
    }

    /** Returns the items, or an empty list for the null that JSqlParser gives for an absent list. */
    static <T> List<T> all(@Nullable Collection<? extends T> items) {
        return items == null ? List.of() : List.copyOf(items);
    }
}

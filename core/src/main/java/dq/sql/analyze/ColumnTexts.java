package dq.sql.analyze;

import dq.engine.NestedSql;

/** All the values of a column or nested field, as a query whose only column is {@code v}. */
public record ColumnTexts(String query, NestedSql nesting) {
    public static ColumnTexts of(String column, String relation, NestedSql nesting) {
        return new ColumnTexts("SELECT " + column + " AS v FROM " + relation, nesting);
    }

    private ColumnTexts then(String step) {
        return of(step, "(" + query + ")", nesting);
    }

    public ColumnTexts member(String key) {
        return then(nesting.member("v", key));
    }

    ColumnTexts keys() {
        return then(nesting.rows(nesting.keys("v")));
    }

    public ColumnTexts elements() {
        return then(nesting.rows(nesting.elements("v")));
    }
}

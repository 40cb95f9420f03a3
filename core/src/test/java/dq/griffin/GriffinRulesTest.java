package dq.griffin;

import static dq.griffin.GriffinFiles.quoted;
import static org.assertj.core.api.Assertions.assertThat;

import dq.InWorkspace;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The {@code evaluate.rule} dialect, in batches. */
class GriffinRulesTest extends InWorkspace {
    private static final String PAIR = "id int; v string";
    private static final String PEOPLE = "id int; name string; age int";

    private final GriffinFiles griffin = new GriffinFiles(work.folder());

    private static String dsl(String type, String rule, String more) {
        return "{dsl.type: griffin-dsl, dq.type: %s, rule: %s, %s}".formatted(type, quoted(rule), more);
    }

    private static String sql(String name, String rule, String more) {
        return "{dsl.type: spark-sql, out.dataframe.name: %s, rule: %s, %s}".formatted(name, quoted(rule), more);
    }

    private String people() throws IOException {
        return griffin.csv("s", PEOPLE, "1,Ann,30/2,Bo,41/3,Ann,~/4,~,9/5,Ann,30");
    }

    /** Each rule is run as it is, and with a term that is always true, which takes it through SQL. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            null equals null          | 1,~/2,~/3,c     | 1,~/2,b/3,~   | 3 | 2
            null equals empty         | 1,~/2,""        | 1,""/2,~      | 2 | 0
            a row of nulls is no miss | ~,~/7,x         | 8,y           | 2 | 1
            so with no target rows    | ~,~/7,x         | ``            | 2 | 1
            one answers for many      | 7,x/7,x/8,y/8,y | 7,x           | 4 | 2
            no row is multiplied      | ~,""            | ~,~/~,~/~,""  | 1 | 0
            strings are verbatim      | 1,2.0/2,x/3,y   | 1,2/2,X/3,y   | 3 | 2
            numbers are values        | 07,x            | 7,x           | 1 | 0
            a misfit is null          | seven,x         | ~,x           | 1 | 0
            a short row is padded     | 1/2,x,more      | 1,~/2,x       | 2 | 0
            no rows                   | ``              | 1,x           | 0 | 0
            """)
    void accuracyHasGriffinsMeaning(String meaning, String source, String target, int total, int miss)
            throws IOException {
        String sources = griffin.csv("s", PAIR, source) + ", " + griffin.csv("t", PAIR, target);
        for (String more : List.of("", " AND 1 < 2")) {
            assertThat(griffin.value(sources, dsl("ACCURACY", "s.id = t.id AND t.v = s.v" + more, "")))
                    .as(meaning + more)
                    .isEqualTo("{'total':%d,'miss':%d,'matched':%d,'matchedFraction':%s}"
                            .formatted(total, miss, total - miss, total == 0 ? 1.0 : (total - miss) / (double) total));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            s.id = t.id AND lower(s.v) = t.v.lower()     ; 3
            s.id = t.id && s.v.upper() = t.v             ; 3
            s.id = t.id || s.v = t.v                     ; 0
            s.v = t.v AND s.id BETWEEN (t.id - 1, t.id)  ; 2
            s.id = t.id AND !(s.v = t.v)                 ; 2
            s.id = t.id AND s.v IN ("ab", '')            ; 2
            """)
    void accuracyTakesAnyCondition(String rule, int miss) throws IOException {
        String sources =
                griffin.csv("s", PAIR, "1,ab/2,~/3,cd/4,ef") + ", " + griffin.csv("t", PAIR, "1,AB/2,~/3,x/5,ef");
        assertThat(griffin.value(sources, dsl("accuracy", rule, ""))).startsWith("{'total':4,'miss':" + miss + ",");
    }

    @Test
    void accuracyComparesColumnsOfDifferentTypesAsStrings() throws IOException {
        String sources = griffin.csv("s", "id int", "7/8") + ", " + griffin.csv("t", "code string", "007/8");
        assertThat(griffin.value(sources, dsl("accuracy", "s.id = t.code", ""))).startsWith("{'total':2,'miss':1,");
        assertThat(griffin.records("__missRecords")).containsExactly("{'id':7,'__tmst':7}");
    }

    @Test
    void detailsAndOutNameTheMetricsAndTheRecords() throws IOException {
        String sources = griffin.csv("t", PAIR, "1,a") + ", " + griffin.csv("s", PAIR, "1,a/2,~");
        String more = "details: {source: s, target: t, total: n, miss: lost, matched: kept, matchedFraction: share},"
                + " out: [{type: metric, name: a, flatten: map}, {type: record, name: gone}]";
        assertThat(griffin.value(sources, dsl("accuracy", "s.id = t.id", more)))
                .isEqualTo("{'a':{'n':2,'lost':1,'kept':1,'share':0.5}}");
        assertThat(griffin.records("gone")).containsExactly("{'id':2,'__tmst':7}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            *.count(), s.age.max(), name.min(), avg(age)                   | {'count':5,'age_max':41,'name_min':'Ann','avg':27.5}
            SELECT count(DISTINCT s.name) AS `all names` FROM s            | {'all names':2}
            age.sum() AS n WHERE name IS NOT NULL AND age BETWEEN 30 AND 40 | {'n':60}
            age.max() AS n WHERE id > 9                                    | {'n':null}
            count(*) AS n WHERE age * 1s < 0.5 * 1m AND age IS NOT NAN     | {'n':1}
            count(*) AS n WHERE name NOT LIKE 'A%' OR name RLIKE '^X'      | {'n':1}
            count(*) AS n WHERE matches(name, '..')                        | {'n':1}
            name, count(*) AS n GROUP BY name HAVING count(*) > 1          | {'name':'Ann','n':3}
            DISTINCT age WHERE age > 9 ORDER BY age DESC                   | {'p':[{'age':41},{'age':30}]}
            name WHERE id > 9                                              | {}
            max(__tmst) AS t                                               | {'t':7}
            """)
    void profilingIsAQuery(String rule, String value) throws IOException {
        assertThat(griffin.value(people(), dsl("profiling", rule, "out.dataframe.name: p")))
                .isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            default | 1 | {'id':1}
            default | 2 | {'m':[{'id':1},{'id':2}]}
            entries | 2 | {'id':1}
            array   | 0 | {'m':[]}
            ARRAY   | 1 | {'m':[{'id':1}]}
            map     | 2 | {'m':{'id':1}}
            """)
    void flattenShapesTheRows(String flatten, int rows, String value) throws IOException {
        String out = "out: [{type: metric, name: m, flatten: " + flatten + "}]";
        assertThat(griffin.value(people(), sql("q", "SELECT id FROM s WHERE id <= " + rows + " ORDER BY id", out)))
                .isEqualTo(value);
    }

    @Test
    void completenessCountsNullsUnlessErrorConfsSaysOtherwise() throws IOException {
        String source = griffin.csv("s", PEOPLE, "1,a,1/2,\"\",2/3,~,3/4,n.a.,4/5,it's,old");
        assertThat(griffin.value(source, dsl("completeness", "name, age", "details: {total: n}")))
                .isEqualTo("{'n':5,'incomplete':2,'complete':3}");
        assertThat(griffin.records("__incompleteRecords"))
                .containsExactlyInAnyOrder("{'age':3,'__tmst':7}", "{'name':'it's','__tmst':7}");
        String confs = "error.confs: [{column.name: name, type: enumeration, values: [hive_none, \"it's\"]},"
                + " {column.name: name, type: regex, values: ['^n\\.']}]";
        assertThat(griffin.value(source, dsl("completeness", "name, age", confs)))
                .isEqualTo("{'total':5,'incomplete':3,'complete':2}");
    }

    @Test
    void distinctCountsNullAsAValue() throws IOException {
        String details = "details: {duplication.array: dups, record.enable: true}";
        assertThat(griffin.value(people(), dsl("distinct", "name", details)))
                .isEqualTo("{'total':5,'distinct':3,'dups':[{'dup':2,'num':1}]}");
        assertThat(griffin.records("__dupRecords")).containsExactly("{'name':'Ann','dup':2,'__tmst':7}");
        assertThat(griffin.value(people(), dsl("distinct", "name, [age]", details)))
                .isEqualTo("{'total':5,'distinct':3,'dups':[{'age':30,'dup':2,'num':2}]}");
    }

    @Test
    void uniquenessLooksEachKeyUpInTheTarget() throws IOException {
        String sources = people() + ", " + griffin.csv("t", PEOPLE, "1,Bo,1/2,Bo,2/3,Bo,3/4,\"\",4/5,~,5");
        assertThat(griffin.value(sources, dsl("uniqueness", "name", "details: {duplication.array: dups}")))
                .isEqualTo("{'total':5,'unique':1,'dups':[{'dup':1,'num':1},{'dup':2,'num':1}]}");
    }

    @Test
    void timelinessMeasuresFromTheFirstItemToTheSecondOrToTheRun() throws IOException {
        String source = griffin.csv("s", "a bigint; b bigint", "0,1000/0,2001/1,7001/2,~/~,3/1500,0");
        String details = "details: {threshold: 2s, step.size: 2s, percentile.values: [0.5, 1]}";
        assertThat(griffin.value(source, dsl("timeliness", "a, b", details)))
                .isEqualTo("{'total':4,'avg':2125,'step':[{'step':0,'count':2},{'step':1,'count':1},"
                        + "{'step':3,'count':1}],'percentile_50':1000,'percentile_100':7000}");
        assertThat(griffin.records("__lateRecords"))
                .containsExactlyInAnyOrder(
                        "{'a':0,'b':2001,'latency':2001,'__tmst':7}", "{'a':1,'b':7001,'latency':7000,'__tmst':7}");
        assertThat(griffin.value(source, dsl("timeliness", "a", ""))).isEqualTo("{'total':5,'avg':-293}");
    }

    @Test
    void rulesReadTheTablesOfEarlierOnes() throws IOException {
        String sources = people() + ", " + griffin.csv("t", PEOPLE, "1,Ann,30");
        assertThat(griffin.value(
                        sources,
                        sql("s", "SELECT * FROM s WHERE name = 'Ann'", ""),
                        sql("s", "WITH old AS (SELECT * FROM s WHERE age > 20) SELECT * FROM old -- known ages", ""),
                        dsl("accuracy", "s.id = t.id", "out.dataframe.name: accu"),
                        sql("lost", "SELECT id FROM __missRecords", "out: [{type: record}]"),
                        dsl("profiling", "id.max() FROM lost", ""),
                        sql("rate", "SELECT 100 * miss / total AS percent FROM accu", "out: [{type: metric}]")))
                .isEqualTo("{'total':2,'miss':1,'matched':1,'matchedFraction':0.5,'id_max':5,'percent':50}");
        assertThat(griffin.records("lost")).containsExactly("{'id':5,'__tmst':7}");
    }

    @Test
    void griffinsOwnFunctionsAreKnown() throws IOException {
        String query = "SELECT index_of(split('x,y', ','), 'y') AS found, index_of(array('x'), 'z') AS lacking,"
                + " matches(reg_replace(name, '(n+)', '<$1>'), 'A<nn>|x') AS whole, matches(name, 'An|x') AS part FROM s WHERE id = 1";
        assertThat(griffin.value(people(), sql("q", query, "out: [{type: metric}]")))
                .isEqualTo("{'found':1,'lacking':-1,'whole':true,'part':false}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pre.proc: [{dsl.type: df-opr, rule: from_json}, 'SELECT n + 1 AS n FROM this']",
                "dataframe.name: raw, pre.proc: [{dsl.type: df-ops, in.dataframe.name: raw, out.dataframe.name: parsed, rule: from_json},"
                        + " {dsl.type: spark-sql, rule: 'SELECT n + 1 AS n FROM parsed'}]",
                "pre.proc: [{dsl.type: df-opr, name: '${s1}', rule: from_json, details: {df.name: '${this}'}},"
                        + " {dsl.type: spark-sql, name: '${this}', rule: 'SELECT n + 1 AS n FROM ${s1}'}]",
                "pre.proc: [\"SELECT get_json_object(value, '$.n') AS n FROM this\", 'SELECT CAST(n AS int) + 1 AS n FROM this']"
            })
    void preProcRunsInEachOfItsForms(String steps) throws IOException {
        work.file("s.txt", "{\"n\":1}\n{\"n\":20}\n");
        String source = "{name: s, connectors: [{type: FILE, config: {format: text, paths: [s.txt]}, " + steps + "}]}";
        assertThat(griffin.value(source, dsl("profiling", "n.sum()", ""))).isEqualTo("{'n_sum':23}");
    }

    @Test
    void fromJsonIsARuleToo() throws IOException {
        work.file("s.txt", "{\"n\":1}\n{\"n\":20}\n");
        assertThat(griffin.value(
                        "{name: s, connector: {type: file, config: {format: text, paths: [s.txt]}}}",
                        "{dsl.type: df-ops, rule: from_json, in.dataframe.name: s, out.dataframe.name: parsed}",
                        dsl("profiling", "n.sum() FROM parsed", ""),
                        dsl("profiling", "max(length(value)) AS longest", "")))
                .isEqualTo("{'n_sum':21,'longest':8}");
    }

    @ParameterizedTest
    @CsvSource({"false, '9'", "true, 10"})
    void columnsWithoutASchemaAreStringsUnlessInferred(boolean infer, String most) throws IOException {
        work.file("s.csv", "n\n9\n10\n");
        String source =
                "{name: s, connector: {type: file, config: {format: csv, paths: [s.csv], options: {header: true, inferSchema: "
                        + infer + "}}}}";
        assertThat(griffin.value(source, dsl("profiling", "n.max()", "")))
                .isEqualTo("{'n_max':" + (infer ? most : "'" + most + "'") + "}");
    }

    @Test
    void oneWordAmongNumbersMakesAColumnOfStrings() throws IOException {
        work.file("s.txt", "{\"code\":\"1\"}\n".repeat(20) + "{\"code\":\"none\"}\n");
        String source =
                "{name: s, connector: {type: file, config: {format: text, paths: [s.txt]}, pre.proc: [{dsl.type: df-ops, rule: from_json}]}}";
        assertThat(griffin.value(source, dsl("completeness", "code", "")))
                .isEqualTo("{'total':21,'incomplete':0,'complete':21}");
    }
}

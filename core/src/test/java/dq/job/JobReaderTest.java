package dq.job;

import static dq.Workspace.metrics;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.InWorkspace;
import dq.UsageException;
import dq.Workspace;
import dq.config.Variables;
import dq.io.Address;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobReaderTest extends InWorkspace {
    @Test
    void reportsEveryMistakeWithItsLine() {
        assertThatThrownBy(() -> work.job("""
                sources:
                  s: {from: s.csv, delimter: ";"}
                measures:
                  - type: shema
                  - type: duplication
                    fail: duplicat > 1
                  - {type: duplication, source: t}
                """))
                .isInstanceOf(UsageException.class)
                .hasMessageContainingAll(
                        "dq.yaml:2: unknown key \"delimter\"; did you mean \"delimiter\"?",
                        "dq.yaml:4: unknown measure type \"shema\"; did you mean \"schema\"?",
                        "dq.yaml:6: unknown metric \"duplicat\"",
                        "dq.yaml:7: there is no source \"t\"",
                        "dq.yaml:7: the name \"duplication\" is taken");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {type: completeness, fail: bad >> 1} | is no threshold
            {type: completeness, fail: total < 5%} | a percentage is of total
            {type: completeness, columns: []} | empty list
            {type: schema, columns: {a: {min: 2, max: 1}}} | min is above max
            {type: schema, columns: {a: {pattern: '(?=a)'}}} | RE2
            {type: schema, columns: {a: {type: date, format: '%Y'}}} | no time format
            {type: schema, columns: {a: {type: date, format: 'ppdMMyyyy'}}} | no time format
            {type: completeness, columns: [items[*].qty]} | put quotes around a path with [*]
            {type: schema, columns: {items[*].qty: int}} | put quotes around a path with [*]
            {type: completeness, type: schema} | given twice
            {type: completeness, name: "${nothing}"} | --var nothing=VALUE
            """)
    void refusesARuleThatCouldNotWork(String measure, String complaint) {
        assertThatThrownBy(() -> work.job("{sources: {s: s.csv}, measures: [" + measure + "]}"))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(complaint);
    }

    @Test
    void valuesKeepTheirText() {
        work.file("s.csv", "v\nNO\n010\nfalse\n8\n");
        assertThat(metrics(work.measure("s.csv", "type: schema, columns: {v: {values: [NO, 010]}}"), "bad"))
                .isEqualTo("2");
    }

    @Test
    void variablesAreNeverReadAsYaml() {
        assertThat(work.job("name: ${given} ${other:-c} $${kept}\nsources: {s: s.csv}\nmeasures: [{type: profiling}]")
                        .name())
                .isEqualTo("a: b c ${kept}");
    }

    @Test
    void readsJsonWithTabs() {
        work.file(
                "r.json", "{\n\t\"sources\": {\"s\": \"a\\/s.csv\"},\n\t\"measures\": [{\"type\": \"profiling\"}]\n}");
        Job job = RuleFile.read(work.path("r.json"), RuleFile.Settings.of(new Variables(Map.of(), Map.of())))
                .job(Workspace.NOW);
        assertThat(job.name()).isEqualTo("r");
        assertThat(job.sources().get(0).address()).isEqualTo(new Address.File(work.path("a/s.csv")));
    }
}

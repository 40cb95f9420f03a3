package dq.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayersTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dq");

    /** Which package may use which. All may use the root package, which uses none. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            value, ''
            kafka, ''
            store, ''
            result, value
            rule, value result
            engine, value result rule
            sql, value result rule engine
            measure, value result rule engine sql
            http, rule
            decode, spi value rule http
            table, spi result engine value rule http decode
            source, spi run job value result rule engine sql kafka store decode table
            sink, value result rule kafka store http
            schedule, value result rule store
            history, value result rule table sink
            alert, value result rule store http sink
            job, value result rule engine sql measure source store sink schedule history alert
            run, spi kafka result rule engine sql measure source store sink schedule history job
            stream, spi value result rule engine sql measure decode source kafka store sink alert job run
            griffin, value result rule source store sink schedule job
            profile, value result rule engine sql measure job run
            pipeline, kafka source store
            serve, value result rule kafka source sink schedule history job run stream griffin
            web, value result rule engine sql measure http source store sink schedule history job run profile serve
            """)
    void aPackageUsesOnlyThoseBelowIt(String name, String allowed) {
        Set<String> used = CLASSES.stream()
                .filter(type -> type.getPackageName().equals("dq." + name))
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .map(dependency -> dependency.getTargetClass().getPackageName())
                .filter(other -> other.startsWith("dq."))
                .map(other -> other.substring("dq.".length()))
                .collect(Collectors.toSet());
        assertThat(used).isNotEmpty().isSubsetOf((allowed + " " + name).split(" ", -1));
    }

    @Test
    void theRootPackageUsesNoOther() {
        noClasses()
                .that()
                .resideInAPackage("dq")
                .and()
                .haveNameNotMatching("dq.Address.*")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dq.*")
                .check(CLASSES);
    }

    @Test
    void measuresKnowNeitherKafkaNorFilesNorTheEngine() {
        noClasses()
                .that()
                .resideInAPackage("dq.measure")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.kafka..", "org.duckdb..", "java.sql..", "java.nio.file..")
                .orShould()
                .dependOnClassesThat()
                .haveSimpleNameStartingWith("DuckDb")
                .check(CLASSES);
    }
}

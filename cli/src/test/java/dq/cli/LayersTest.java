package dq.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LayersTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("dq");

    /** The top-level packages, from the lowest layer to the highest. A package's subpackages are in its layer. */
    private static final List<String> LAYERS = List.of(
            ("value stats result config io kafka http engine sql measure spi load format connector sink schedule history"
                            + " alert odcs job run stream griffin project profile pipeline broker serve web cli")
                    .split(" ", -1));

    /** The root package is -1, below all others. */
    private static int layerOf(JavaClass type) {
        String[] parts = type.getPackageName().split("\\.", -1);
        if (parts.length == 1) {
            return -1;
        }
        assertThat(LAYERS).contains(parts[1]);
        return LAYERS.indexOf(parts[1]);
    }

    @Test
    void noClassUsesAHigherLayer() {
        assertThat(CLASSES.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(use -> use.getTargetClass().getPackageName().startsWith("dq."))
                        .filter(use -> layerOf(use.getTargetClass()) > layerOf(use.getOriginClass()))
                        .map(Dependency::getDescription))
                .isEmpty();
    }

    @Test
    void formatsAndConnectorsKnowTheContractsAndNotTheLoader() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "dq.format..", "dq.connector.file", "dq.connector.jdbc", "dq.connector.elasticsearch")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dq.load..")
                .check(CLASSES);
    }

    @Test
    void everyPackageIsSmallAndSaysWhatItIsFor() {
        Map<String, List<String>> files = CLASSES.stream()
                .filter(JavaClass::isTopLevelClass)
                .collect(groupingBy(JavaClass::getPackageName, mapping(JavaClass::getSimpleName, toList())));
        assertThat(files).allSatisfy((name, classes) -> {
            assertThat(classes).as(name).hasSizeLessThanOrEqualTo(26);
            assertThat(Stream.of("core", "cli")
                            .map(module -> Bash.CHECKOUT.resolve(
                                    module + "/src/main/java/" + name.replace('.', '/') + "/package-info.java")))
                    .as(name)
                    .anyMatch(Files::exists);
        });
    }

    @Test
    void measuresKnowNeitherKafkaNorFilesNorTheEngine() {
        noClasses()
                .that()
                .resideInAPackage("dq.measure..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.kafka..", "org.duckdb..", "java.sql..", "java.nio.file..")
                .orShould()
                .dependOnClassesThat()
                .haveSimpleNameStartingWith("DuckDb")
                .check(CLASSES);
    }
}

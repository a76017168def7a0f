package dev.firn.cli;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaPackage;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.firn.api.ObjectSpec;
import dev.firn.api.spi.annotation.Internal;
import dev.firn.engine.spi.Warehouses;
import dev.firn.statement.spi.ddl.Ddl;
import dev.firn.statement.spi.ddl.Declaration;
import dev.firn.statement.spi.ddl.ObjectService;
import dev.firn.statement.spi.ddl.SessionObjects;
import dev.firn.volume.internal.store.Store;
import dev.firn.volume.spi.Volume;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/** The rules of docs/architecture.md. They are tested here because this module sees all the others. */
class ArchitectureTest {
    private static final List<String> MODULES = List.of(
            "api",
            "sql",
            "volume",
            "catalog",
            "engine",
            "statement",
            "dml",
            "external",
            "dynamic",
            "runtime",
            "arrow",
            "server",
            "cli");

    private static final JavaClasses FIRN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.firn");

    /** The root package, with Lakehouse and Session, is the public package of lake-runtime. */
    private static String moduleOf(JavaClass type) {
        String[] parts = type.getPackageName().split("\\.");
        return parts.length == 2 ? "runtime" : parts[2];
    }

    @Test
    void everyPackageIsPublicOrSpiOrInternal() {
        String packages = "dev\\.firn(\\.(" + String.join("|", MODULES) + ")(\\.(spi|internal)(\\..+)?)?)?";

        assertThat(FIRN.stream().map(JavaClass::getPackageName).distinct())
                .isNotEmpty()
                .allMatch(name -> name.matches(packages));
    }

    @Test
    void everyPackageSaysItsJob() {
        assertThat(FIRN.stream().map(JavaClass::getPackage).distinct())
                .filteredOn(found -> !found.getName().endsWith(".grammar") && !found.isAnnotatedWith(NullMarked.class))
                .as("packages without a package-info")
                .map(JavaPackage::getName)
                .isEmpty();
    }

    private static Stream<Dependency> uses() {
        return FIRN.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(use -> use.getTargetClass().getPackageName().startsWith("dev.firn"));
    }

    @Test
    void aModuleDependsOnlyOnThoseBeforeIt() {
        assertThat(uses())
                .isNotEmpty()
                .noneMatch(use -> MODULES.indexOf(moduleOf(use.getTargetClass()))
                        > MODULES.indexOf(moduleOf(use.getOriginClass())));
    }

    @Test
    void noModuleUsesTheInternalsOfAnother() {
        assertThat(uses().filter(use -> use.getTargetClass().getPackageName().contains(".internal")))
                .isNotEmpty()
                .filteredOn(use -> !moduleOf(use.getTargetClass()).equals(moduleOf(use.getOriginClass())))
                .isEmpty();
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("dev.(**)").should().beFreeOfCycles().check(FIRN);
    }

    @Test
    void noServiceKnowsSyntax() {
        DescribedPredicate<JavaClass> services = assignableTo(ObjectService.class)
                .or(assignableTo(SessionObjects.class))
                .or(assignableTo(ObjectSpec.class))
                .or(belongToAnyOf(Ddl.class, Declaration.class));
        noClasses()
                .that(describe(
                        "are services, or nested in one",
                        (JavaClass type) -> services.test(type)
                                || type.getEnclosingClass().filter(services).isPresent()))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.firn.sql.spi.syntax..", "dev.firn.sql.spi.parse..")
                .check(FIRN);
    }

    /** What a public class shows of spi is marked, and so is no part of the promise. */
    @Test
    void thePublicApiShowsNoOtherPackage() {
        assertThat(FIRN.stream()
                        .filter(type -> !type.getPackageName().matches(".*\\.(spi|internal)\\b.*"))
                        .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC)
                                && !type.isAnnotatedWith(Internal.class))
                        .flatMap(type -> type.getCodeUnits().stream())
                        .filter(unit -> unit.getModifiers().contains(JavaModifier.PUBLIC)
                                && !unit.isAnnotatedWith(Internal.class)))
                .isNotEmpty()
                .filteredOn(unit -> unit.getAllInvolvedRawTypes().stream()
                        .anyMatch(type -> type.getPackageName().matches("dev\\.firn.*\\.(spi|internal)\\b.*")))
                .isEmpty();
    }

    @Test
    void onlyOneClassOpensEachWarehouse() {
        for (String warehouse : List.of("dev.firn.engine.internal.trino..", "dev.firn.engine.internal.duckdb..")) {
            noClasses()
                    .that()
                    .resideOutsideOfPackage(warehouse)
                    .and()
                    .doNotBelongToAnyOf(Warehouses.class)
                    .should()
                    .dependOnClassesThat()
                    .resideInAPackage(warehouse)
                    .check(FIRN);
        }
    }

    @Test
    void trinoStaysInItsPackages() {
        assertThat(FIRN.stream().filter(type -> type.getSimpleName().contains("Trino")))
                .isNotEmpty()
                .allMatch(type -> type.getPackageName().contains(".trino"));
        assertThat(uses().filter(use -> use.getTargetClass().getPackageName().contains(".trino"))
                        .map(use -> moduleOf(use.getOriginClass())))
                .containsOnly("sql", "engine");
    }

    @Test
    void onlyTheEmbeddedWarehouseKnowsDuckDb() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.firn.engine.internal.duckdb..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.duckdb..")
                .check(FIRN);
    }

    /** Iceberg's own calls of a FileIO end in the guard too. A store deletes through the FileIO of its cloud. */
    @Test
    void everyDeletionFromAVolumeGoesThroughTheGuard() {
        assertThat(callers(Volume.class, "delete")).containsOnly("DeletionGuard", "Volume");
        assertThat(callers(Store.class, "delete")).containsOnly("Volume");
        assertThat(callers(FileIO.class, "deleteFile")).containsOnly("CheckedFileIO", "FileIoStore");
        assertThat(callers(Files.class, "delete", "deleteIfExists"))
                .as("the classes that delete local files, all but the first their own working files")
                .isSubsetOf("LocalStore", "Folders", "Secrets", "SessionLocks", "SqliteMetastore");
    }

    private static List<String> callers(Class<?> owner, String... methods) {
        return FIRN.stream()
                .flatMap(type -> type.getAccessesFromSelf().stream())
                .filter(access -> access.getTargetOwner().isAssignableTo(owner)
                        && List.of(methods).contains(access.getName()))
                .map(access -> access.getOriginOwner().getSimpleName())
                .toList();
    }

    @Test
    void theSqlModuleDoesNoInputOrOutput() {
        noClasses()
                .that()
                .resideInAPackage("dev.firn.sql..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.nio.file..", "java.sql..", "java.net.http..", "org.apache.iceberg..")
                .check(FIRN);
    }
}

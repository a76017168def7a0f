package dev.firn.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.firn.volume.internal.store.Store;
import dev.firn.volume.spi.Volume;
import java.nio.file.Files;
import java.util.List;
import org.apache.iceberg.io.FileIO;
import org.junit.jupiter.api.Test;

/** The rules of docs/architecture.md. They are tested here because this module sees all the others. */
class ArchitectureTest {
    private static final List<String> MODULES =
            List.of("api", "sql", "volume", "catalog", "engine", "dml", "external", "dynamic", "runtime", "cli");

    private static final JavaClasses FIRN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.firn");

    /** The root package, with Lakehouse and Session, is the public package of lake-runtime. */
    private static String moduleOf(JavaClass type) {
        String[] parts = type.getPackageName().split("\\.");
        return parts.length == 2 ? "runtime" : parts[2];
    }

    @Test
    void everyClassIsInItsModulesPublicPackageOrUnderInternal() {
        String packages = "dev\\.firn(\\.(" + String.join("|", MODULES) + ")(\\.internal(\\..+)?)?)?";

        assertThat(FIRN.stream().map(JavaClass::getPackageName).distinct())
                .isNotEmpty()
                .allMatch(name -> name.matches(packages));
    }

    @Test
    void aModuleDependsOnlyOnThoseBeforeIt() {
        assertThat(FIRN.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(use -> use.getTargetClass().getPackageName().startsWith("dev.firn")))
                .isNotEmpty()
                .noneMatch(use -> MODULES.indexOf(moduleOf(use.getTargetClass()))
                        > MODULES.indexOf(moduleOf(use.getOriginClass())));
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

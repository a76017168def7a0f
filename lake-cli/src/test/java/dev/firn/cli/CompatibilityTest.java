package dev.firn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.firn.api.spi.annotation.Internal;
import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.config.Options;
import japicmp.model.AccessModifier;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibilityChangeType;
import japicmp.output.stdout.StdoutOutputGenerator;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The public packages against those of the last release, by japicmp. {@code -Drecord} makes today's the baseline. */
class CompatibilityTest {
    private static final Path BASELINE = Path.of("../config/api-baseline.jar");

    /** The other interfaces are only for calling, so they may gain methods. */
    private static final String IMPLEMENTED_BY_USERS = "dev\\.firn\\.(api\\.ScalarFunction|catalog\\.CatalogSource).*";

    @Test
    void whatCompiledAndLinkedAgainstTheBaselineStillDoes(@TempDir Path folder) throws IOException {
        Path current = Boolean.getBoolean("record") ? BASELINE : folder.resolve("current.jar");
        packPublicClasses(current);

        Options options = Options.newDefault();
        options.setAccessModifier(AccessModifier.PROTECTED);
        options.addExcludeFromArgument(Optional.of("@" + Internal.class.getName()), false);
        // The baseline has the same annotation under this name.
        options.addExcludeFromArgument(Optional.of("@dev.firn.api.internal.Internal"), false);
        options.setOutputOnlyModifications(true);
        List<JApiClass> classes = new JarArchiveComparator(JarArchiveComparatorOptions.of(options))
                .compare(
                        new JApiCmpArchive(BASELINE.toFile(), "baseline"),
                        new JApiCmpArchive(current.toFile(), "current"));
        assertThat(classes).map(JApiClass::getFullyQualifiedName).contains("dev.firn.Session");

        classes.stream()
                .filter(type -> !type.getFullyQualifiedName().matches(IMPLEMENTED_BY_USERS))
                .flatMap(type -> type.getMethods().stream())
                .forEach(method -> method.getCompatibilityChanges()
                        .removeIf(change -> change.getType() == JApiCompatibilityChangeType.METHOD_ADDED_TO_INTERFACE));
        List<JApiClass> broken = new ArrayList<>(classes);
        broken.removeIf(type -> type.isBinaryCompatible() && type.isSourceCompatible());
        assertThat(broken)
                .withFailMessage(() -> new StdoutOutputGenerator(options, broken).generate())
                .isEmpty();
    }

    private static void packPublicClasses(Path jar) throws IOException {
        List<String> files = new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .withImportOption(location -> !location.contains("/internal/") && !location.contains("/spi/"))
                        .importPackages("dev.firn")
                        .stream()
                        .map(JavaClass::getName)
                        .map(name -> name.replace('.', '/') + ".class")
                        .sorted()
                        .toList();
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
            for (String file : files) {
                ZipEntry entry = new ZipEntry(file);
                entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
                out.putNextEntry(entry);
                try (InputStream bytes = ClassLoader.getSystemResourceAsStream(file)) {
                    bytes.transferTo(out);
                }
            }
        }
    }
}

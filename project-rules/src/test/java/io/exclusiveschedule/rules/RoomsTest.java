package io.exclusiveschedule.rules;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the arrows of the architecture page: none runs back up. */
class RoomsTest {

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("io.exclusiveschedule");

    @ParameterizedTest(name = "{0} does not use {1}")
    @CsvSource({
        "~internal.record, ~internal.lease ~internal.schedule ~internal.keys",
        "~internal.lease, ~internal.schedule ~internal.keys",
        "io.exclusiveschedule, ~internal.schedule ~internal.keys",
        "~internal.schedule, ~internal.keys",
        "^scan, ^settings ^declare ^runtime ^check ^guard ^trigger ^observe ^operate",
        "^settings, ^scan ^declare ^runtime ^check ^guard ^trigger ^observe ^operate",
        "^declare, ^runtime ^check ^guard ^trigger ^observe ^operate",
        "^runtime, ^check ^guard ^trigger ^observe ^operate",
        "^check, ^guard ^trigger ^observe ^operate",
        "^guard, ^trigger ^observe ^operate",
        "^trigger, ^guard ^observe ^operate",
        "^observe, ^guard ^operate"
    })
    void noImportRunsBackUp(String room, String above) {
        noClasses()
                .that()
                .resideInAPackage(packageOf(room))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(Arrays.stream(above.split(" "))
                        .map(RoomsTest::packageOf)
                        .toArray(String[]::new))
                .check(CLASSES);
    }

    private static String packageOf(String room) {
        return room.replace("^", "~spring.internal.").replace("~", "io.exclusiveschedule.");
    }
}

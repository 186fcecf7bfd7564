package dev.deedbook.api;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Generates a builder for a record, in which an unset list is empty. */
@RecordBuilder.Template(
    options =
        @RecordBuilder.Options(
            useUnmodifiableCollections = true,
            enableWither = false,
            enableGetters = false,
            addStaticBuilder = false,
            inheritComponentAnnotations = false,
            addClassRetainedGenerated = false))
@Retention(RetentionPolicy.SOURCE)
@Target(ElementType.TYPE)
public @interface GenerateBuilder {}

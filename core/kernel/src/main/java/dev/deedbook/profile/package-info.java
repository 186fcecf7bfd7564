/**
 * Profiles: further conditions on a valid history, reported clause by clause. The wording of each
 * clause's detail is part of the report format that the reference validator defines.
 */
@NullMarked
package dev.deedbook.profile;

import org.jspecify.annotations.NullMarked;

package dev.deedbook.risk;

/** Recognizes tests, skip markers and assertions in one stripped line of source code. */
final class TestSyntax {
  private TestSyntax() {}

  static boolean isComment(String line) {
    return startsWithAny(line, "//", "/*", "*") || (line.startsWith("#") && !line.startsWith("#["));
  }

  /** Whether {@code line} starts a test, including a skipped one. */
  static boolean isDeclaration(String line) {
    return (startsWithAny(
                line,
                "def test",
                "async def test",
                "it(",
                "test(",
                "it.",
                "test.each",
                "test.skip(",
                "test.only(",
                "test.todo(",
                "test.concurrent",
                "xit(",
                "xtest(",
                "Deno.test(",
                "it \"",
                "it '",
                "xit \"",
                "xit '",
                "test \"",
                "#[test]",
                "#[tokio::test",
                "#[rstest",
                "@Test",
                "@ParameterizedTest",
                "[Fact",
                "[Theory",
                "[Test]",
                "[TestMethod",
                "TEST(",
                "TEST_F(",
                "TEST_CASE(",
                "public function test")
            && !startsWithAny(line, "it.next", "it.has", "@TestInstance", "@Testcontainers"))
        || (line.startsWith("func Test") && !line.startsWith("func TestMain("));
  }

  /** Whether {@code line} disables a test without stating a condition, or disables all others. */
  static boolean isSkipMarker(String line) {
    return (startsWithAny(
                line,
                "@pytest.mark.skip(",
                "@pytest.mark.skipif(True",
                "@pytest.mark.xfail",
                "pytestmark = pytest.mark.skip(",
                "@unittest.skip(",
                "@skip(",
                "@unittest.expectedFailure",
                "pytest.skip(",
                "self.skipTest(",
                "it.skip",
                "describe.skip",
                "test.skip(\"",
                "test.skip('",
                "test.skip(`",
                "test.skip.each",
                "test.fixme(",
                "it.only(",
                "test.only(",
                "describe.only(",
                "xit(",
                "xit ",
                "xtest(",
                "xdescribe",
                "this.skip()",
                "t.Skip(",
                "t.Skipf(",
                "t.SkipNow(",
                "#[ignore",
                "@Disabled(",
                "@Ignore(",
                "[Ignore",
                "GTEST_SKIP(",
                "$this->markTestSkipped(",
                "skip \"",
                "skip '")
            && !line.contains(".skipIf("))
        || line.equals("@pytest.mark.skip")
        || line.equals("@Disabled")
        || line.equals("@Ignore")
        || line.equals("@org.junit.jupiter.api.Disabled")
        || (isDeclaration(line)
            && PathClassifier.containsAny(
                line, "Skip =", "skip: true", "skip: \"", "skip: '", "DISABLED_", " @Disabled"));
  }

  static boolean isCondition(String line) {
    return startsWithAny(
            line,
            "if ",
            "if(",
            "} else",
            "else",
            "elif ",
            "except",
            "case ",
            "default:",
            "} catch",
            "unless ")
        || (line.endsWith("{")
            && !isDeclaration(line)
            && !PathClassifier.containsAny(line, "func(", "describe("));
  }

  static boolean isAssertion(String line) {
    return startsWithAny(
        line,
        "assert",
        "Assert",
        "self.assert",
        "expect(",
        "await expect(",
        "require.",
        "t.Error",
        "t.Fatal",
        "EXPECT_",
        "ASSERT_",
        "REQUIRE(",
        "$this->assert",
        "XCTAssert",
        "with pytest.raises");
  }

  /** Whether the assertion in {@code line} only handles the error of a preceding Go call. */
  static boolean isSetupCheck(String line) {
    return line.startsWith("require.NoError(")
        || (line.startsWith("t.Fatal")
            && (line.endsWith("err)") || line.endsWith("Err)"))
            && !PathClassifier.containsAny(line, "want", "expect"));
  }

  /** Whether the assertion in {@code line} cannot fail. */
  static boolean isTautology(String line) {
    return line.equals("assert True")
        || line.endsWith(" or True")
        || line.startsWith("assert True ")
        || PathClassifier.containsAny(
            line,
            "assertTrue(true)",
            "assertTrue(True)",
            "assert!(true)",
            "assert(true)",
            "assert.ok(true)",
            "expect(true).toBe(true)",
            "expect(true).toBeTruthy",
            "Assert.True(true)",
            "|| true)");
  }

  /** Whether the assertion in {@code line} checks only that a value exists. */
  static boolean isExistenceCheck(String line) {
    return PathClassifier.containsAny(
        line,
        ".toBeDefined(",
        ".toBeTruthy(",
        ".not.toBeNull(",
        " is not None",
        "assertIsNotNone(",
        "assertNotNull(",
        ".isNotNull()",
        "Assert.NotNull(",
        ".NotNil(",
        ".is_some())",
        ".is_ok())");
  }

  private static boolean startsWithAny(String line, String... prefixes) {
    for (String prefix : prefixes) {
      if (line.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }
}

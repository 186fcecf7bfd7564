package dev.deedbook.springai;

import dev.deedbook.inprocess.InProcessCapture;
import java.lang.reflect.Modifier;
import java.util.UUID;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingManager;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.resolution.ToolCallbackResolver;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;

/**
 * Records the tools that the advisor does not intercept: those that a later advisor adds, that are
 * resolved by name, or that the application passes to the manager directly.
 */
final class ToolBeanRecorder implements BeanPostProcessor {
  private final ObjectProvider<InProcessCapture> capture;
  private final String session = UUID.randomUUID().toString();

  ToolBeanRecorder(ObjectProvider<InProcessCapture> capture) {
    this.capture = capture;
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (!(bean instanceof ToolCallingManager || bean instanceof ToolCallbackResolver)) {
      return bean;
    }
    // Unlike a decorator, a proxy also forwards the overloads that later versions add.
    var proxy = new ProxyFactory(bean);
    proxy.setProxyTargetClass(!Modifier.isFinal(bean.getClass().getModifiers()));
    proxy.addAdvice((MethodInterceptor) this::intercept);
    return proxy.getProxy();
  }

  private @Nullable Object intercept(MethodInvocation invocation) throws Throwable {
    String method = invocation.getMethod().getName();
    var arguments = invocation.getArguments();
    if (method.equals("executeToolCalls") && arguments[0] instanceof Prompt prompt) {
      arguments[0] = RecordedTool.replaceTools(prompt, this::wrapTool);
    }
    Object result = invocation.proceed();
    return method.equals("resolve") && result instanceof ToolCallback tool
        ? wrapTool(tool)
        : result;
  }

  private ToolCallback wrapTool(ToolCallback tool) {
    return RecordedTool.wrapIfNeeded(tool, capture.getObject(), session);
  }
}

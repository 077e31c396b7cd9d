# Checks that call the suite's own fixtures, which the product does not ship. Single checks are listed, not whole
# scenarios, so the schema check of each reply still counts. An entry that starts to pass fails the run.
server:
  # Needs the suite's prompt test_prompt_with_arguments.
  - completion-complete:completion-complete
  # Needs the suite's tool test_input_required_result_elicitation.
  - input-required-result-basic-elicitation:sep-2322-elicitation-incomplete
  # Needs the suite's tool test_input_required_result_list_roots.
  - input-required-result-basic-list-roots:sep-2322-list-roots-incomplete
  # Needs the suite's tool test_input_required_result_sampling.
  - input-required-result-basic-sampling:sep-2322-sampling-incomplete
  # Needs the suite's tool test_input_required_result_capabilities.
  - input-required-result-capability-check:sep-2322-respect-client-capabilities
  # Needs the suite's tool test_input_required_result_elicitation.
  - input-required-result-ignore-extra-params:sep-2322-ignore-unexpected-params
  # Needs a tool of the suite's that asks for input.
  - input-required-result-missing-input-response:sep-2322-missing-response-rerequests
  # Needs a tool of the suite's that asks for input.
  - input-required-result-multi-round:sep-2322-multi-round-r1
  # Needs the suite's tool test_input_required_result_multiple_inputs.
  - input-required-result-multiple-input-requests:sep-2322-multiple-inputs-incomplete
  # Needs the suite's prompt test_input_required_result_prompt.
  - input-required-result-non-tool-request:sep-2322-non-tool-incomplete
  # Needs the suite's tool test_input_required_result_request_state.
  - input-required-result-request-state:sep-2322-request-state-incomplete
  # Needs the suite's tool test_input_required_result_elicitation.
  - input-required-result-result-type:sep-2322-result-type-included
  # Needs a tool of the suite's that asks for input.
  - input-required-result-tampered-state:sep-2322-reject-tampered-state
  # Needs the suite's prompt test_prompt_with_embedded_resource.
  - prompts-get-embedded-resource:prompts-get-embedded-resource
  # Needs the suite's prompt test_simple_prompt.
  - prompts-get-simple:prompts-get-simple
  # Needs the suite's prompt test_prompt_with_arguments.
  - prompts-get-with-args:prompts-get-with-args
  # Needs the suite's prompt test_prompt_with_image.
  - prompts-get-with-image:prompts-get-with-image
  # Reads the suite's own test:// resource.
  - resources-read-binary:resources-read-binary
  # Reads the suite's own test:// resource.
  - resources-read-text:resources-read-text
  # Reads the suite's own test:// resource.
  - resources-templates-read:resources-templates-read
  # Needs the suite's tool test_missing_capability.
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  # Needs the suite's tool test_missing_capability.
  - server-stateless:sep-2575-missing-capability-http-400
  # Needs the suite's tool test_streaming_elicitation.
  - server-stateless:sep-2575-http-server-no-independent-requests-on-stream
  # Needs the suite's tool test_logging_tool.
  - server-stateless:sep-2575-server-no-log-without-loglevel
  # Needs the suite's tool that changes the tool list.
  - server-stateless:sep-2575-server-sends-tools-list-changed-on-subscription
  # Needs the suite's tool test_audio_content.
  - tools-call-audio:tools-call-audio
  # Needs the suite's tool test_embedded_resource.
  - tools-call-embedded-resource:tools-call-embedded-resource
  # Needs the suite's tool test_error_handling.
  - tools-call-error:tools-call-error
  # Needs the suite's tool test_image_content.
  - tools-call-image:tools-call-image
  # Needs the suite's tool test_multiple_content_types.
  - tools-call-mixed-content:tools-call-mixed-content
  # Needs the suite's tool test_simple_text.
  - tools-call-simple-text:tools-call-simple-text
  # Needs the suite's tool test_tool_with_progress.
  - tools-call-with-progress:tools-call-with-progress

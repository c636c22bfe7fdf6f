use crate::support::call;

#[test]
fn each_shell_s_script_knows_the_options() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = call(&["completions", shell]).ok().stdout;
        assert!(script.contains("all-steps"), "{shell}");
        assert_eq!(
            call(&["completions", shell, "--json"]).ok().json()["script"].as_str().unwrap().trim(),
            script.trim()
        );
    }
    call(&["completions", "cmd"]).fails(2, "powershell");
}

#[test]
#[cfg(target_os = "linux")]
fn bash_completes_commands_and_options() {
    let script = call(&["completions", "bash"]).ok().stdout;
    let complete = |typed: &str| {
        let press_tab = format!(
            "COMP_WORDS=({typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _townclock townclock ${{COMP_WORDS[-1]}} ${{COMP_WORDS[-2]}}; echo ${{COMPREPLY[@]}}"
        );
        let output = std::process::Command::new("bash").arg("-c").arg(script.clone() + &press_tab).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    assert_eq!(complete("townclock wh"), "where why\n");
    assert_eq!(complete("townclock day --di"), "--diff\n");
}
